import type { JsonObject } from "../../event/event.js";
import { type ConfigRules, type EntrySite, type HookFiles, USUAL_CONFIG } from "../config-rules.js";
import { inFolder } from "../running-rules.js";
import { NARROW_EVENTS } from "./events.js";

const FILES: HookFiles[] = [{ path: "hooks.json", kind: "json" }];

export const config: ConfigRules = {
  ...USUAL_CONFIG,
  homeFolder: ".cursor",
  homeVariable: undefined,
  projectFolder: ".cursor",
  projectVariable: "CURSOR_PROJECT_DIR",
  readsInProject: ({ atStart, isScoped }) => atStart && !isScoped,
  files: { user: FILES, project: FILES, plugin: [] },
  namedFiles: { folder: ".cursor", extension: undefined },
  takesComments: true,
  takesCommonEventNames: false,

  readEntry,
  handlerTypes: ["command", "prompt"],
  ignoredFields: ["args", "if", "async", "once"],
  timeouts: { unit: "seconds", usualMs: 60_000, byEvent: new Map() },
  matchers: {
    trims: false,
    namesIn: () => undefined,
    regexFlavor: "javascript",
    moreTools: ["Read", "Write", "Grep", "Delete"],
  },

  switchIn: () => undefined,
  switchKeys: [],
};

const RELATIVE_PATH = /(^|\s)["']?[\w.-]+\//;

function readEntry(
  entry: JsonObject,
  { key, folder, inProject }: EntrySite,
): { matcher: unknown; handler: JsonObject } {
  const { matcher, type = "command", failClosed, loop_limit, ...rest } = entry;
  const handler: JsonObject = { ...rest, type, ...(failClosed === true && { onFailure: "block" }) };
  // The user's hooks start in their config's folder. A line that can't tell stays equal to its copies elsewhere.
  if (!inProject && typeof rest.command === "string" && RELATIVE_PATH.test(rest.command)) {
    handler.command = inFolder(folder, rest.command);
  }
  const narrow = NARROW_EVENTS.get(key);
  if (!narrow) return { matcher, handler };
  // These need what only Cursor has: the file's text, or a matcher that sees more than the tool's name.
  if (key === "beforeReadFile") handler.type = key;
  else if (matcher && !(key === "afterFileEdit" && matcher === "Write")) handler.type = `${key} with a matcher`;
  return { matcher: narrow.matcher, handler };
}
