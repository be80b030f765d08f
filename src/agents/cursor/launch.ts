// Cursor has no known way to leave a project's files out, so it is started only where all of them are trusted.
import { InputError } from "../../system/errors.js";
import { isFolder } from "../../system/file-kind.js";
import { SERVERS, SETTINGS } from "../claude/project.js";
import { ANY, HOOK, PERMISSION, type ProjectSource, TEXT } from "../project-sources.js";
import { findFlag, plainArguments } from "../setup/arguments.js";
import type { Launch } from "../setup-rules.js";

const WHY = "Cursor can't be told to leave out a project's hooks and MCP servers.";
const INERT = ["rules", "commands", "skills", "agents", "plans", "hooks", "BUGBOT.md"];

export const launch: Launch = {
  sources: [
    { path: ".cursor/hooks.json", kind: "json", keys: { version: ANY, $schema: ANY, "hooks.*.#": { noun: HOOK } } },
    { ...SERVERS, path: ".cursor/mcp.json" },
    {
      path: ".cursor/cli.json",
      kind: "json",
      keys: { "permissions.deny.#": TEXT, "permissions.allow.#": { noun: PERMISSION } },
    },
    ...SETTINGS,
    ...INERT.map((name): ProjectSource => ({ path: `.cursor/${name}`, kind: "inert" })),
    { path: ".cursor", kind: "files", noun: "file of settings" },
  ],
  otherCommands: ["cursor-agent"],
  folderFlags: ["--workspace"],
  folderAmong: (args) =>
    args[0] === "agent" ? undefined : plainArguments(args, "--user-data-dir --extensions-dir").find(isFolder),
  isSession: (args) => !findFlag(args, "-h", "--help", "-v", "--version", "--list-extensions", "--install-extension"),
  isHeadless: (args) => findFlag(args, "-p", "--print") !== undefined,
  needsInstall: true,
  obstacle: () => ({ why: WHY, cost: "Unless you trust the project, Cursor is not started." }),
  start({ args, held, isSession }) {
    if (held.length === 0 || !isSession) return { args };
    throw new InputError(`Cursor was not started. ${WHY} Review the project with \`barbless trust\`.`);
  },
};
