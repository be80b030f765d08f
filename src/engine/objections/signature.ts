// Tells whose objection it is, and what the user can do about it.
import { basename } from "node:path";
import { yieldsToChoices } from "../../config/choices/choices.js";
import { isBeforeTool, type Received } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import { plainLine } from "../../system/plain-text.js";
import type { Dispatched } from "../dispatch.js";
import { verdictOf } from "../fail-open.js";
import { publicName } from "../lapses.js";
import type { Ran } from "../run.js";
import { isObjection } from "./waive.js";

const MAX_NAMED = 3;

/** The ID of a reason that ends with `(rule: ID)`. */
export function ruleIn(reason: string | undefined): string | undefined {
  return reason && /\(rule: (\w[\w.-]{0,63})\)\s*$/.exec(reason.slice(-100))?.[1];
}

/** The outcome with a last line in its reason. The model reads that, and passes it on where the user sees no reason. */
export function signed({ outcome, ran }: Dispatched, { event }: Received): Outcome {
  const { decision } = outcome;
  if (!isObjection(decision)) return outcome;
  const objectors = ran.filter((each) => verdictOf(each, event)?.decision === decision);
  const [first] = objectors;
  if (!first) return outcome;

  const titles = [...new Set(objectors.map(titleOf))];
  const who = titles.slice(0, MAX_NAMED).join(" and ") + (titles.length > MAX_NAMED ? " and others" : "");
  const name = titles.length === 1 && first.hook.policy.answers !== "objections" && publicName(first.hook);
  const disable = `\`barbless disable ${name && /^\w[\w./-]*$/.test(name) ? name : "NAME"} --project\``;
  const once = isBeforeTool(event) || event.kind === "userPromptSubmit";
  const ways = once ? `\`barbless allow-once${decision === "ask" ? " --always" : ""}\` or ${disable}` : disable;
  const advice = objectors.every(({ hook }) => yieldsToChoices(hook))
    ? `If that is wrong, only the user can get past it, in their own terminal: ${ways}.`
    : "No exception or switch of the user's lifts that.";
  const line = `[Barbless] ${decision === "deny" ? "Denied" : "Asked"} by ${who}. ${advice}`;
  return { ...outcome, reason: outcome.reason ? `${outcome.reason}\n${line}` : line };
}

function titleOf({ hook, result }: Ran): string {
  // Its name is a stranger's text, and stands with its label in the reason.
  if (hook.policy.answers === "objections") return "an untrusted hook of this project";
  const name = publicName(hook);
  const rule = ruleIn(result.verdict?.reason);
  const shown = name ?? `at ${hook.origin.place} of ${basename(hook.origin.file ?? "the config")}`;
  return `the hook ${plainLine(shown, 150)}${rule ? `, rule ${rule}` : ""}`;
}
