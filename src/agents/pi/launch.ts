// pi loads all of a project's .pi/ or none of it, and has a flag to choose for one run.
import { resolve } from "node:path";
import { InputError } from "../../system/errors.js";
import { asObject } from "../../system/json.js";
import { SERVERS } from "../claude/project.js";
import { BOOLEAN, each, type KeyRule, type ProjectSource, TEXT } from "../project-sources.js";
import { findFlag, sessionUnless, takeFlag } from "../setup/arguments.js";
import type { Launch } from "../setup-rules.js";

const SETTINGS: Record<string, KeyRule> = {
  ...each("$schema defaultProvider defaultModel defaultThinkingLevel theme enabledModels.#", TEXT),
  ...each("hideThinkingBlock quietStartup compaction.enabled retry.enabled", BOOLEAN),
  ...each("extensions.# packages.#", { noun: "extension", covers: localExtension }),
};
const INERT = ["skills", "prompts", "themes", "SYSTEM.md", "APPEND_SYSTEM.md"];
/** These take the flag after their name. */
const OF_PACKAGES = ["install", "remove", "uninstall", "update", "list", "config"];

export const launch: Launch = {
  sources: [
    { path: ".pi/settings.json", kind: "json", keys: SETTINGS },
    { ...SERVERS, path: ".pi/mcp.json" },
    { path: ".pi/extensions", kind: "files", noun: "extension" },
    ...INERT.map((name): ProjectSource => ({ path: `.pi/${name}`, kind: "inert" })),
    { path: ".pi", kind: "files", noun: "file of settings" },
  ],
  folderFlags: [],
  isSession: sessionUnless(`${OF_PACKAGES.join(" ")} auth mcp`, "-h --help -v --version"),
  isHeadless: (args) => findFlag(args, "-p", "--print") !== undefined || takeFlag(args, "--mode").value === "json",
  needsInstall: true,

  start({ args, held, isSession }) {
    const unguarded = isSession && findFlag(args, "--no-extensions", "-ne", "--agent-dir");
    const notes = unguarded
      ? [`With ${unguarded}, pi doesn't load your extensions, so none of your guards judges this session.`]
      : [];
    const [first = "", ...rest] = args;
    if (held.length === 0 || first === "auth") return { args, notes };
    const opening = first === "mcp" ? "pi mcp" : findFlag(args, "--approve", "-a");
    if (opening)
      throw new InputError(
        `${opening} may load what you have not trusted. Review the project with \`barbless trust\`.`,
      );
    if (OF_PACKAGES.includes(first)) return { args: [first, "--no-approve", ...rest] };
    // Even --help loads extensions, to list their flags.
    return {
      args: ["--no-approve", ...args],
      notes: isSession ? [...notes, "Until then pi gets nothing from .pi/."] : [],
    };
  },
};

function localExtension(entry: unknown, folder: string): string[] {
  const named = String(asObject(entry).source ?? entry).replace(/^\+/, "");
  return /^([a-z]+:|[!~/-])/.test(named) ? [] : [resolve(folder, ".pi", named.replace(/[^/]*\*.*/s, ""))];
}
