import { isDeepStrictEqual } from "node:util";
import type { Agent } from "../../event/agent.js";
import type { JsonObject, Session, ToolCall } from "../../event/event.js";
import { PROFILES } from "../profiles.js";
import type { ToolSpelling } from "../protocol.js";
import { omit, renameKeys, reversed } from "../values.js";
import { isCommonTool } from "./action.js";
import { writePatch } from "./patch.js";
import { inputOf, plainName } from "./plain-call.js";
import { readTool, spellingOf, toCommonKeys } from "./read-tool.js";

export interface SpelledTool {
  name: string;
  input: JsonObject;
}

/** A call that `caller` made, as `dialect` would have made it. */
export function translateTool(tool: ToolCall, caller: Agent, dialect: Agent): SpelledTool {
  const name = toolNameIn(dialect, tool, caller);
  const { protocol } = PROFILES[dialect];
  if (tool.kind === "edit" && protocol.editsByPatch) return { name, input: { command: writePatch(tool.changes) } };

  // What the action says is put where the hook looks for it, whatever shape the caller's input has.
  const given =
    tool.name === "apply_patch" ? {} : toCommonKeys(spellingOf(PROFILES[caller].protocol, tool.name), tool.input);
  const common = { ...given, ...inputOf(tool, name) };
  const spelling = spellingOf(protocol, name);
  return { name, input: { ...spelling?.required, ...toOwnKeys(spelling, common) } };
}

export function toolNameIn(dialect: Agent, tool: ToolCall, caller: Agent): string {
  const { protocol } = PROFILES[dialect];
  if (tool.kind === "mcp") return protocol.writeMcpName(tool);
  if (tool.kind === "edit" && protocol.editsByPatch) return "apply_patch";
  const common = commonName(tool, caller);
  const own = (wanted: string): string | undefined =>
    protocol.tools.find((it) => it.common === wanted && !it.isNarrow)?.name;
  return own(common) ?? own(plainName(tool) ?? common) ?? common;
}

function commonName(tool: ToolCall, caller: Agent): string {
  const named = spellingOf(PROFILES[caller].protocol, tool.name)?.common;
  if (!named && tool.name !== "apply_patch" && isCommonTool(tool.name)) return tool.name;
  return plainName(tool) ?? named ?? tool.name;
}

function toOwnKeys(spelling: ToolSpelling | undefined, input: JsonObject): JsonObject {
  if (spelling?.reshape) return spelling.reshape.toOwn(input);
  const own = reversed(Object.entries(spelling?.keys ?? {}));
  return own.size > 0 ? renameKeys(input, (key) => own.get(key)) : input;
}

/**
 * The caller's input, with the changes that a hook of another agent made to its own view of it. Undefined where the
 * caller's tool would then not do what the hook asked for, as with a patch to a part of a file.
 */
export function translateRewrite(
  rewritten: JsonObject,
  tool: ToolCall,
  session: Session,
  dialect: Agent,
): JsonObject | undefined {
  const caller = session.agent;
  const view = translateTool(tool, caller, dialect);
  const hookSpelling = spellingOf(PROFILES[dialect].protocol, view.name);
  const callerSpelling = spellingOf(PROFILES[caller].protocol, tool.name);
  const toCaller = (input: JsonObject): JsonObject => toOwnKeys(callerSpelling, toCommonKeys(hookSpelling, input));

  const [before, after] = [toCaller(view.input), toCaller(rewritten)];
  const changed = Object.entries(after).filter(([key, value]) => !isDeepStrictEqual(value, before[key]));
  const removed = Object.keys(before).filter((key) => !(key in after) && !(key in (callerSpelling?.required ?? {})));
  const input = { ...omit(tool.input, removed), ...Object.fromEntries(changed) };
  if (tool.kind === "mcp" || tool.kind === "other" || isDeepStrictEqual(input, tool.input)) return input;

  const read = (agent: Agent, tool_name: string, tool_input: JsonObject): ToolCall =>
    readTool({ tool_name, tool_input }, { ...session, agent }).tool;
  const wanted = read(dialect, view.name, rewritten);
  // Only the patch for a whole file can be written anew: any other needs its lines of context.
  const isNewFile = wanted.kind === "edit" && wanted.changes.every(({ kind }) => kind === "create");
  if (tool.name === "apply_patch" && isNewFile) {
    return { ...tool.input, ...toOwnKeys(callerSpelling, { command: writePatch(wanted.changes) }) };
  }
  const action = (call: ToolCall): JsonObject => omit({ ...call }, ["name", "input"]);
  return isDeepStrictEqual(action(read(caller, tool.name, input)), action(wanted)) ? input : undefined;
}
