// A hook may redact or withhold what a tool returned. Each agent has its own way to say so, and overlooks the others'.
import type { Agent } from "../event/agent.js";
import type { JsonObject, Received, ToolCall } from "../event/event.js";
import type { Outcome } from "../event/outcome.js";
import type { NativeFields } from "../event/verdict.js";
import { asObject, isObject } from "../system/json.js";
import { reasonOr } from "./output.js";
import { toolResultOf } from "./payload.js";
import { callerOf, PROFILES } from "./profiles.js";
import type { Replacing } from "./protocol.js";

export const REPLACING_FIELDS: readonly string[] = ["replaceResult", "updatedMCPToolOutput", "updatedToolOutput"];

const WITHHELD = "A hook withheld this result.";
/** A deny looks like an error, and the model must not run the tool again. */
const REPLACED = "The tool ran, and a hook replaced its output with this:";

interface Replacement {
  /** The agent that the hook was written for. */
  dialect: Agent;
  field: string;
  value: unknown;
}

/** One that withholds the result comes first. */
export function replacementsIn(native: NativeFields | undefined): Replacement[] {
  const all = Object.entries(native ?? {}).reverse() as [Agent, JsonObject][];
  return REPLACING_FIELDS.flatMap((field) =>
    all.flatMap(([dialect, { [field]: value }]) =>
      value === undefined || value === null ? [] : { dialect, field, value },
    ),
  );
}

/** Adds a replacement to an outcome, in the caller's own form. Nothing, if it has no such form. */
export function withReplacement(outcome: Outcome, given: Replacement[], received: Received): Outcome | undefined {
  const { event, payload, name } = received;
  if (event.kind !== "postToolUse") return undefined;
  const { tool, session } = event;
  const replacement = given.find(({ field }) => field !== "updatedMCPToolOutput" || tool.kind === "mcp");
  if (!replacement) return undefined;
  const { dialect, field, value } = replacement;
  const adding = (fields: JsonObject): Outcome => ({
    ...outcome,
    native: { [session.agent]: { ...outcome.native?.[session.agent], ...fields } },
  });

  const withholds = field === "replaceResult";
  const author = PROFILES[dialect].protocol;
  const text = withholds ? WITHHELD : (author.replacing?.textOf(value, tool) ?? author.readResult(value, tool).text);
  // Many hooks hand back what they got, if there was nothing to take out.
  if (!withholds && dialect !== session.agent && text === toolResultOf(received)?.text) return outcome;
  const { replacing, readFields } = callerOf(received);
  if (!replacing) {
    if (withholds) return adding({ replaceResult: true });
    const context = outcome.decision === "deny" ? [reasonOr(outcome.reason), ...outcome.context] : outcome.context;
    return { ...adding({ replaceResult: true }), decision: "deny", reason: `${REPLACED}\n${text}`, context };
  }

  const made = cutToFit(replacing, text, asObject(readFields(payload, name).tool_response), tool);
  const isOwn = !withholds && dialect === session.agent && fits(replacing, value);
  if (isOwn && (tool.kind === "mcp" || (isObject(value) && hasKeysOf(made, value)))) return adding({ [field]: value });
  return made === undefined ? undefined : adding({ updatedToolOutput: made });
}

function cutToFit(replacing: Replacing, text: string, response: JsonObject, tool: ToolCall): unknown {
  for (let length = text.length; ; length = Math.floor(length * 0.8)) {
    const shown = length < text.length ? `${text.slice(0, length)}… [cut by Barbless]` : text;
    const made = replacing.withText(shown, response, tool);
    if (made === undefined || fits(replacing, made)) return made;
    if (length === 0) return undefined;
  }
}

function fits({ maxBytes }: Replacing, value: unknown): boolean {
  return Buffer.byteLength(JSON.stringify(value)) <= maxBytes;
}

/** A result of another `type`, such as an image, has other keys. */
function hasKeysOf(shape: unknown, value: unknown): boolean {
  if (!isObject(shape)) return value !== undefined;
  if (!isObject(value)) return false;
  if (value.type !== undefined && value.type !== shape.type) return true;
  return Object.keys(shape).every((key) => hasKeysOf(shape[key], value[key]));
}
