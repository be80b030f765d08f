import type { Agent } from "../../event/agent.js";
import type { JsonObject, ToolAction, ToolCall } from "../../event/event.js";
import { MAX_JSON_DEPTH } from "../../event/limits.js";
import { asString, isObject, parseObject } from "../../system/json.js";
import { prunedText } from "../../system/json-depth.js";
import { COMMON, PROFILES, titleOf } from "../profiles.js";
import type { Protocol, ToolSpelling } from "../protocol.js";
import { renameKeys } from "../values.js";
import { addressesIn, readAction } from "./action.js";
import { readShellPatch } from "./patch.js";

export interface ReadTool {
  tool: ToolCall;
  /** Why a guard can't judge the call. */
  incomplete?: string;
}

/** The tool call in an event's fields. */
export function readTool(agent: Agent, fields: JsonObject, cwd: string): ReadTool {
  const name = asString(fields.tool_name) ?? "";
  const input = inputObject(name, fields.tool_input);
  const action = name && input ? actionOf(agent, name, input, fields, cwd) : undefined;
  const tool: ToolCall = { ...(action ?? { kind: "other" }), name, input: input ?? {} };
  if (typeof fields.tool_use_id === "string") tool.id = fields.tool_use_id;

  if (!name) return { tool, incomplete: "The event names no tool, so it could not be judged." };
  if (!action) {
    const incomplete = `The input of ${name} is not in the shape that ${titleOf(agent)} gives it, so it could not be judged.`;
    return { tool, incomplete };
  }
  if (action.kind === "fetch" && tool.input.url === undefined && addressesIn(tool.input).length > 1) {
    return { tool, incomplete: `${name} was given several addresses in one call, and a hook can judge only one.` };
  }
  return { tool };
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

function actionOf(
  agent: Agent,
  name: string,
  input: JsonObject,
  fields: JsonObject,
  cwd: string,
): ToolAction | undefined {
  const dialect = PROFILES[agent].protocol;
  const spelling = spellingOf(dialect, name);
  const mcp = !spelling && (PROFILES[COMMON].protocol.readMcpName(name, fields) ?? dialect.readMcpName(name, fields));
  if (mcp) return { kind: "mcp", ...mcp };

  const action = readAction(spelling?.common ?? name, toCommonKeys(spelling, input), cwd);
  const changes = dialect.patchesInShell && action?.kind === "shell" && readShellPatch(action.command, cwd);
  return changes ? { kind: "edit", changes } : action;
}

/** A name that is not in the agent's own list is taken as a common one. */
export function spellingOf(dialect: Protocol, name: string): ToolSpelling | undefined {
  return dialect.tools.find((tool) => tool.name === name);
}

export function toCommonKeys(spelling: ToolSpelling | undefined, input: JsonObject): JsonObject {
  const keys = spelling?.keys;
  return keys ? renameKeys(input, (key) => (Object.hasOwn(keys, key) ? keys[key] : key)) : input;
}
