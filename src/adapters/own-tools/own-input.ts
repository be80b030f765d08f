// Hooks get a tool's own input with the common keys added, such as `command`. A rewrite may change either sort.
import type { OwnAction } from "../../agents/index.js";
import { inputOf, plainName } from "../../agents/tools/plain-call.js";
import { omit } from "../../agents/values.js";
import type { JsonObject } from "../../event/event.js";

export type ActionOf = (input: JsonObject) => OwnAction;

export function commonInput(action: OwnAction): JsonObject {
  return inputOf(action, plainName(action) ?? "");
}

interface Carried {
  /** The tool's new input. */
  input: JsonObject;
  /** The action that the engine took the rewrite for, as it reads only the common keys. */
  judged: OwnAction;
}

/** A rewrite in the tool's own terms. Undefined if it changes a common key that no one argument stands for. */
export function carryBack(updated: JsonObject, given: JsonObject, actionOf: ActionOf): Carried | undefined {
  const action = actionOf(given);
  // The common keys hold only one file.
  if (action.kind === "edit" && action.changes.length > 1) return undefined;
  const common = commonInput(action);
  const input = omit(updated, Object.keys(common));
  // A hook gets JSON, where the tool may have got a `Date`.
  for (const key in input) if (JSON.stringify(input[key]) === JSON.stringify(given[key])) input[key] = given[key];
  let carried = given;
  for (const [key, was] of Object.entries(common)) {
    const now = updated[key] ?? was;
    if (Object.hasOwn(given, key)) input[key] = carried[key];
    const holders = Object.keys(given).filter((own) => given[own] === was);
    for (const own of holders) input[own] ??= was;
    if (now === was) continue;
    const holder = holders.find((own) => commonInput(actionOf({ ...carried, [own]: now }))[key] === now);
    if (holder === undefined) return undefined;
    carried = { ...carried, [holder]: now };
    input[holder] = now;
  }
  return { input, judged: actionOf(carried) };
}
