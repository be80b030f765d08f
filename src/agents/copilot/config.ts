import { inQuotes } from "../../../patterns/shell/escapes.js";
import type { JsonObject } from "../../event/event.js";
import { type ConfigRules, disableAllHooks, type HookFiles, namesBetweenBars, USUAL_CONFIG } from "../config-rules.js";
import { inFolder } from "../running-rules.js";

const HOOKS: HookFiles = { path: "hooks", kind: "json-folder" };
const settings = (path: string): HookFiles => ({ path, kind: "json" });

export const config: ConfigRules = {
  ...USUAL_CONFIG,
  homeFolder: ".copilot",
  homeVariable: { name: "COPILOT_HOME", suffix: "" },
  projectFolder: ".github",
  projectVariable: "COPILOT_PROJECT_DIR",
  namesRoot: true,
  readsInProject: ({ atRoot, isScoped }) => atRoot && !isScoped,
  files: {
    user: [settings("settings.json"), HOOKS],
    project: [HOOKS, settings("copilot/settings.json"), settings("copilot/settings.local.json")],
    plugin: [],
  },
  namedFiles: { folder: ".github/hooks", extension: undefined },
  takesComments: true,

  readEntry,
  handlerTypes: ["command", "http"],
  ignoredFields: ["if", "async", "onFailure", "once"],
  timeouts: { unit: "seconds", usualMs: 30_000, byEvent: new Map() },
  matchers: { trims: false, namesIn: namesBetweenBars, regexFlavor: "javascript", moreTools: [] },
  runsInOrder: () => true,

  // In a file of hooks, the switch is for that file alone.
  switchIn: (data, { position }, _later, file) =>
    /\/hooks\/[^/]*$/.test(file ?? "") && file !== position.file ? undefined : disableAllHooks(data),
  switchKeys: ["disableAllHooks"],
};

function readEntry(entry: JsonObject): { matcher: unknown; handler: JsonObject } {
  const { matcher, type = "command", bash, powershell, exec, args, cwd, timeoutSec, ...rest } = entry;
  const handler: JsonObject = { ...rest, type, timeout: timeoutSec ?? rest.timeout };
  const line = bash ?? rest.command;
  const isMoved = typeof cwd === "string" && !["", ".", "./"].includes(cwd);
  if (exec !== undefined && isMoved) {
    Object.assign(handler, { command: inFolder(cwd, [exec, args ?? []].flat().map(String).map(inQuotes).join(" ")) });
  } else if (exec !== undefined) Object.assign(handler, { command: exec, args: args ?? [] });
  else if (line !== undefined) handler.command = isMoved ? inFolder(cwd, String(line)) : line;
  else if (powershell !== undefined) handler.type = "powershell";
  return { matcher: wholeMatcher(matcher), handler };
}

/** Its regexes must fit the whole name. */
function wholeMatcher(matcher: unknown): unknown {
  if (typeof matcher !== "string" || namesBetweenBars(matcher)) return matcher;
  return /^\*{0,2}$/.test(matcher) ? "*" : `^(?:${matcher})$`;
}
