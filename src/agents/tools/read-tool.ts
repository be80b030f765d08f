import { resolve } from "node:path";
import type { JsonObject, Session, ToolAction, ToolCall } from "../../event/event.js";
import { MAX_JSON_DEPTH } from "../../event/limits.js";
import { InputError } from "../../system/errors.js";
import { asString, isObject, parseObject } from "../../system/json.js";
import { prunedText } from "../../system/json-depth.js";
import { COMMON, PROFILES, titleOf } from "../profiles.js";
import type { Protocol, ToolSpelling } from "../protocol.js";
import { omit, renameKeys } from "../values.js";
import { readAction } from "./action.js";
import { readShellPatch } from "./patch.js";

export interface ReadTool {
  tool: ToolCall;
  /** Where its command runs, if the call names a folder. */
  folder?: string;
  /** Why a guard can't judge the call. */
  incomplete?: string;
}

/** The tool call in an event's fields. */
export function readTool(fields: JsonObject, session: Session): ReadTool {
  const { agent, cwd } = session;
  const name = asString(fields.tool_name) ?? "";
  const input = inputObject(name, fields.tool_input);
  let action: ToolAction | undefined;
  let doubt: string | undefined;
  try {
    action = name && input ? actionOf(name, input, fields, session) : undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    doubt = error.message;
  }
  const tool: ToolCall = { ...(action ?? { kind: "other" }), name, input: input ?? {} };
  if (typeof fields.tool_use_id === "string") tool.id = fields.tool_use_id;

  if (!name) return { tool, incomplete: "The event names no tool, so it could not be judged." };
  if (!action) {
    const incomplete = `The input of ${name} is not in the shape that ${titleOf(agent)} gives it, so it could not be judged.`;
    return { tool, incomplete: doubt ?? incomplete };
  }
  const key = spellingOf(PROFILES[agent].protocol, name)?.folder;
  const folder = key && asString(tool.input[key]);
  return folder ? { tool, folder: resolve(cwd, folder) } : { tool };
}

function inputObject(name: string, input: unknown): JsonObject | undefined {
  if (isObject(input)) return input;
  if (input === undefined || input === null) return {};
  if (typeof input !== "string") return undefined;
  return (
    (prunedText(input, MAX_JSON_DEPTH) ? undefined : parseObject(input)) ??
    (name === "apply_patch" ? { command: input } : undefined)
  );
}

function actionOf(name: string, input: JsonObject, fields: JsonObject, session: Session): ToolAction | undefined {
  const { agent, cwd } = session;
  const dialect = PROFILES[agent].protocol;
  const spelling = spellingOf(dialect, name);
  const mcp = !spelling && (PROFILES[COMMON].protocol.readMcpName(name, fields) ?? dialect.readMcpName(name, fields));
  if (mcp) return { kind: "mcp", ...mcp };

  const locate = (written: string): string => resolve(dialect.pathsMeant(written, session, name, input)[0]);
  const action = readAction(spelling?.common ?? name, toCommonKeys(spelling, input), { cwd, locate });
  const changes = dialect.patchesInShell && action?.kind === "shell" && readShellPatch(action.command, cwd);
  return changes ? { kind: "edit", changes } : action;
}

/** A name that is not in the agent's own list is taken as a common one. */
export function spellingOf(dialect: Protocol, name: string): ToolSpelling | undefined {
  return dialect.tools.find((tool) => tool.name === name);
}

/** The tool's own key wins over one that is spelled as the common one, which the tool ignores. */
export function toCommonKeys(spelling: ToolSpelling | undefined, input: JsonObject): JsonObject {
  if (spelling?.reshape) return spelling.reshape.toCommon(input);
  const keys = spelling?.keys;
  if (!keys) return input;
  const shadowed = Object.entries(keys).flatMap(([own, common]) => (Object.hasOwn(input, own) ? common : []));
  return renameKeys(omit(input, shadowed), (key) => (Object.hasOwn(keys, key) ? keys[key] : key));
}
