// Claude Code is always started without the project's files, and is handed copies of what it may have of them.
// So nothing that changes in mid-run, and no key that a later version adds, reaches it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, InputError } from "../../system/errors.js";
import { asObject, type JsonObject } from "../../system/json.js";
import { findFlag, sessionUnless, takeFlag } from "../setup/arguments.js";
import { entriesFor } from "../setup/hook-entries.js";
import { entriesIn } from "../setup/settings-text.js";
import { EXEC_VARIABLE, type Launch, type Start, type Started } from "../setup-rules.js";
import { isOn, merged } from "../values.js";
import { documentsFor, memoryFor } from "./kept-documents.js";
import { homeSettings, serversFor, settingsFor } from "./kept-settings.js";
import {
  COMMANDS,
  COMMON_MEMORY,
  LOCAL_MEMORY,
  MEMORY,
  RULES,
  SERVERS,
  SETTINGS,
  SKILLS,
  STYLES,
  SUBAGENTS,
} from "./project.js";

const LOCAL = SETTINGS[1]?.path as string;
/** After a flag, it would take one of these for a prompt. They manage sessions that have started already. */
const OF_SESSIONS = ["attach", "daemon", "kill", "logs", "respawn", "rm", "stop"];

/** It accepts no longer a timeout while it shuts down. */
export function entryFields(seconds: number, event: string): JsonObject {
  return { timeout: event === "SessionEnd" ? 60 : seconds };
}

export const launch: Launch = {
  sources: [...SETTINGS, SERVERS, SKILLS, COMMANDS, SUBAGENTS, STYLES, ...MEMORY, LOCAL_MEMORY, RULES, COMMON_MEMORY],
  folderFlags: [],
  isSession: sessionUnless(
    `${OF_SESSIONS.join(" ")} accept-program auth auto-mode doctor gateway import install mcp plugin plugins purge
    setup-token update upgrade`,
    "-h --help -v --version",
  ),
  isHeadless: (args) => findFlag(args, "-p", "--print") !== undefined,
  needsInstall: false,
  start(start) {
    if (["remote-control", "rc"].includes(start.args[0] ?? "")) return startRemote(start);
    return start.isSession ? startSession(start) : startTool(start);
  },
  isUsersAnswer: ({ file, keys }) => file.endsWith(LOCAL) && keys[0] === "permissions" && keys[1] === "allow",
  lateSources: [...MEMORY, LOCAL_MEMORY, RULES],
};

/** `mcp list` and `doctor` start the project's servers, with its variables. */
function startTool({ args, held }: Start): Started {
  if (held.length === 0 || OF_SESSIONS.includes(args[0] ?? "")) return { args };
  const isListing = args[0] === "mcp" && (args[1] === "list" || args[1] === "get");
  const note = "This project has settings that you have not trusted, so only the servers of your user scope are shown.";
  return { args: ["--setting-sources=user", ...args], notes: isListing ? [note] : [] };
}

/** It hands no flag to the sessions that it starts, so they load the project and run its hooks by themselves. */
function startRemote({ args, held }: Start): Started {
  if (held.length === 0) return { args, variables: { [EXEC_VARIABLE]: "" } };
  throw new InputError(
    `${args[0]} would load what you have not trusted. Use --remote-control, or run \`barbless trust\`.`,
  );
}

function startSession(start: Start): Started {
  const { client, installed, store, user } = start;
  // It takes only the last of each. An editor's extension gives both.
  const { value: named = "user,project,local", rest } = takeFlag(start.args, "--setting-sources");
  const { value: own, rest: args } = takeFlag(rest, "--settings");
  const hookless =
    findFlag(args, "--bare", "--safe-mode") ??
    ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"].find((name) => isOn(user.env[name]));
  const wanted = named.split(",").map((name) => name.trim());
  const wants = (scope: string): boolean => wanted.includes(scope) && !hookless && !findFlag(args, "--restricted");
  const kept = start.kept.filter(({ source }) =>
    wants(source.path === LOCAL || source === LOCAL_MEMORY ? "local" : "project"),
  );

  // One invalid setting makes it drop the user's file, so the entries are given again. It runs equal ones once.
  const entries = new Map([...entriesFor(client, entryFields), ...entriesIn(installed)]);
  const hooks = Object.fromEntries([...entries].map(([event, entry]) => [event, [{ hooks: [entry] }]]));
  const settings = [settingsFor(kept), wants("local") ? homeSettings(start) : {}, ownSettings(own)].reduce(merged);
  const servers = findFlag(args, "--strict-mcp-config") ? {} : serversFor({ ...start, kept }, settings, wants("local"));
  const documents = documentsFor(kept, findFlag(args, "--agents") === undefined);
  const memory = memoryFor(kept, start.cwd);
  const folder = store({
    "settings.json": JSON.stringify(merged(settings, { hooks })),
    "mcp.json": JSON.stringify({ mcpServers: servers }),
    ...under("plugin", documents.plugin),
    ...under("instructions", memory),
  });

  const isUsed = (some: object): boolean => Object.keys(some).length > 0;
  const folders = [...(wants("project") ? [start.cwd] : []), ...(isUsed(memory) ? [join(folder, "instructions")] : [])];
  // Each flag has its value after `=`, or those that take lists would swallow the prompt.
  const flags = [
    `--setting-sources=${wanted.includes("user") ? "user" : ""}`,
    `--settings=${join(folder, "settings.json")}`,
    ...folders.map((each) => `--add-dir=${each}`),
    isUsed(servers) && `--mcp-config=${join(folder, "mcp.json")}`,
    isUsed(documents.subagents) && `--agents=${JSON.stringify(documents.subagents)}`,
    isUsed(documents.plugin) && `--plugin-dir=${join(folder, "plugin")}`,
    ...kept.map(({ isPlugin, path }) => isPlugin && `--plugin-dir=${path}`),
  ];
  return {
    args: [...flags.filter((flag) => typeof flag === "string"), ...args],
    variables: folders.length > 0 ? { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1" } : {},
    notes: hookless ? [`With ${hookless}, Claude Code runs no hooks, so none of your guards judges this session.`] : [],
  };
}

function under(folder: string, files: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [join(folder, path), text]));
}

/** The value of the user's `--settings`: JSON, or a file, which may be a pipe. */
function ownSettings(value = "{}"): JsonObject {
  const isInline = value.trim().startsWith("{");
  try {
    return asObject(JSON.parse((isInline ? value : readFileSync(value, "utf8")).trim() || "{}"));
  } catch (error) {
    const cause = error instanceof SyntaxError ? "it is not valid JSON" : causeOf(error);
    throw new InputError(`--settings${isInline ? "" : ` ${value}`} can't be read (${cause}). Correct it.`);
  }
}
