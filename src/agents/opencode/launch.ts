// OpenCode trusts every project. A variable keeps most of one from it, but it imports the project's plugins even then.
import { resolve } from "node:path";
import { parse } from "jsonc-parser";
import { InputError } from "../../system/errors.js";
import { asObject } from "../../system/json.js";
import {
  ANY,
  BOOLEAN,
  each,
  type JudgedPart,
  type KeyRule,
  PLUGIN,
  type ProjectSource,
  SERVER,
} from "../project-sources.js";
import { findFlag, plainArguments, sessionUnless } from "../setup/arguments.js";
import type { Launch, Start } from "../setup-rules.js";
import { isOn, merged } from "../values.js";

/** It fills in `{file:…}` and `{env:…}` in any text. */
const PLAIN_TEXT: KeyRule = { harmless: /^"[^{\\]*"$/ };
const RESTRICTIONS: Record<string, KeyRule> = {
  ...each("permission permission.* permission.*.*", { harmless: /^"deny"$/ }),
  "tools.*": { harmless: /^false$/ },
};
const SETTINGS: Record<string, KeyRule> = {
  ...RESTRICTIONS,
  ...each("$schema model small_model theme watcher.ignore.#", PLAIN_TEXT),
  ...each("compaction.auto compaction.prune snapshot", BOOLEAN),
  "instructions.#": { harmless: /^"(?!.*\.\.)[\w.][\w ./*-]*\.md"$/ },
  ...each("plugin.# plugins.#", { noun: PLUGIN, covers: localPlugin }),
  "mcp.*": { noun: SERVER },
};
const DOCUMENTS: Record<string, KeyRule> = {
  ...RESTRICTIONS,
  ...each("name description mode model agent subtask temperature top_p color hidden steps", ANY),
};

const [TOOL, COMMAND, FILE] = ["custom tool", "command that runs a shell", "file of settings"];
/** What the variable is known to keep from it. test/real-agents/more-agents.test.ts has canaries. */
const STOPPED_NOUNS = [TOOL, COMMAND, FILE];
const STOPPED_KEYS = "mcp permission tools instructions agent command formatter lsp dependencies".split(" ");

const CONFIGS = ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"];
const inOwnFolder = (names: string, rest: Omit<ProjectSource, "path">): ProjectSource[] =>
  names.split(" ").map((name) => ({ path: `.opencode/${name}`, ...rest }));

const SOURCES: ProjectSource[] = [
  ...[...CONFIGS, ...CONFIGS.map((path) => path.replace("opencode.json", "tui.json"))].map(
    (path): ProjectSource => ({ path, kind: "json", keys: SETTINGS }),
  ),
  ...inOwnFolder("plugin plugins", { kind: "files", noun: PLUGIN }),
  ...inOwnFolder("tool tools", { kind: "files", noun: TOOL }),
  ...inOwnFolder("agent agents mode modes", { kind: "documents", keys: DOCUMENTS }),
  ...inOwnFolder("command commands", {
    kind: "documents",
    keys: DOCUMENTS,
    noun: COMMAND,
    isHarmless: (text) => !/!(\$\w+)*`/.test(text),
  }),
  // It writes this file, and installs what it names.
  ...inOwnFolder("package.json", {
    kind: "json",
    keys: { "dependencies.@opencode-ai/plugin": { harmless: /^"[\d.]+"$/ } },
  }),
  ...inOwnFolder("skill skills themes plans node_modules .gitignore package-lock.json bun.lock", { kind: "inert" }),
  { path: ".opencode", kind: "files", noun: FILE },
];

const SUBCOMMANDS =
  "acp agent attach auth db debug export github import mcp models plug plugin pr providers run serve session stats web";
const VALUE_FLAGS =
  "--log-level --port --hostname --mdns-domain --cors -m --model -s --session --prompt --agent --replay-limit";
const firstWord = (args: readonly string[]): string | undefined => plainArguments(args, VALUE_FLAGS)[0];

export const launch: Launch = {
  sources: [
    // Outside a repository it looks in every folder above.
    ...SOURCES.map((source) => ({ ...source, upwards: true })),
    ...["AGENTS.md", "CLAUDE.md"].map((path): ProjectSource => ({ path, kind: "instructions" })),
  ],
  folderFlags: ["--dir"],
  folderAmong: (args) => [firstWord(args)].find((word) => !SUBCOMMANDS.split(" ").includes(word ?? "")),
  // Its other subcommands load the project too.
  isSession: sessionUnless("completion upgrade uninstall", "-h --help -v --version"),
  isHeadless: (args) => firstWord(args) === "run",
  needsInstall: true,

  obstacle: ({ held }) =>
    held.every(isStopped) ? undefined : { why: WHY, cost: "Unless you trust the project, OpenCode is not started." },

  start(start) {
    const { args, held, isSession, user } = start;
    if (!isSession) return { args };
    if (!held.every(isStopped)) {
      throw new InputError(
        `OpenCode was not started. ${WHY} Remove them, or review the project with \`barbless trust\`.`,
      );
    }
    const pure = findFlag(args, "--pure") ?? (isOn(user.env.OPENCODE_PURE) ? "OPENCODE_PURE" : undefined);
    const notes = pure
      ? [`With ${pure}, OpenCode loads no plugin of yours, so none of your guards judges this session.`]
      : [];
    if (held.length === 0) return { args, notes };
    const variables = { OPENCODE_DISABLE_PROJECT_CONFIG: "1", OPENCODE_CONFIG_CONTENT: keptConfig(start) };
    return { args, variables, notes: [...notes, "Until then OpenCode gets nothing from .opencode/ but its settings."] };
  },
};

const WHY = "OpenCode can't be told to leave out a project's plugins, or settings that Barbless doesn't know.";

function isStopped({ noun, file, keys }: JudgedPart): boolean {
  return (
    STOPPED_NOUNS.includes(noun) ||
    (keys.length > 0 && (file.endsWith(".md") || STOPPED_KEYS.includes(String(keys[0]))))
  );
}

function localPlugin(entry: unknown, folder: string): string[] {
  const named = String([entry].flat().map((each) => asObject(each).package ?? each)[0]);
  // It starts from the config's own folder.
  return named.startsWith(".") ? [resolve(folder, named), resolve(folder, ".opencode", named)] : [];
}

/** The settings that are harmless or trusted, and the instructions, which it would drop with all the rest. */
function keptConfig({ kept, user }: Start): string {
  const documents = kept.filter(({ source, path }) => source.kind === "instructions" && !path.includes("{"));
  const instructions = documents.filter(({ source }) => source === documents[0]?.source).map(({ path }) => path);
  const settings = kept
    .filter(({ source }) => CONFIGS.includes(source.path))
    .map(({ data: { plugin, plugins, ...data } }) => data);
  // Like its files, this may have comments and trailing commas.
  const own = asObject(parse(user.env.OPENCODE_CONFIG_CONTENT ?? ""));
  return JSON.stringify([...settings, { instructions }, own].reduce((all, each) => merged(all, each), {}));
}
