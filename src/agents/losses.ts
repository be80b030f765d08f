// What the caller has no place for is put in the nearest form that it has, or else the user hears of it.
import type { Agent } from "../event/agent.js";
import type { Received } from "../event/event.js";
import type { Outcome } from "../event/outcome.js";
import { plainLine } from "../system/plain-text.js";
import { isStop } from "./output.js";
import { callerOf, PROFILES } from "./profiles.js";
import { REPLACING_FIELDS, replacementsIn, withReplacement } from "./replace-result.js";
import { omit } from "./values.js";

const MAX_QUOTED = 300;

/** The outcome with only the caller's own native fields, and a message for each part that can't be carried. */
export function sortOut(given: Outcome, received: Received): { outcome: Outcome; losses: string[] } {
  const { name } = received;
  const { agent } = received.event.session;
  const { title, contextEvents, canBlock } = callerOf(received);
  const { native, context, decision, halt } = given;
  const losses: string[] = [];
  let outcome = given;

  if (native) {
    const ownFields = (of: string): ReturnType<typeof omit> => omit(native[of as Agent] ?? {}, REPLACING_FIELDS);
    outcome = { ...given, native: { [agent]: ownFields(agent) } };
    const replacements = replacementsIn(native).filter(({ field }) => field !== "replaceResult" || decision === "deny");
    const replaced = replacements.length > 0 ? withReplacement(outcome, replacements, received) : outcome;
    if (replaced) outcome = replaced;
    else {
      losses.push(
        `a hook replaced the tool's output, but ${title} can't take that here, so the model got the original. Guard the call on PreToolUse instead.`,
      );
    }
    const foreign = Object.keys(native).flatMap((of) => (of === agent ? [] : Object.keys(ownFields(of))));
    if (foreign.length > 0) {
      losses.push(
        `a hook set ${plainLine(foreign.join(", "), MAX_QUOTED)}, for which ${title} has no place. It had no effect.`,
      );
    }
  }

  if (context.length > 0 && !contextEvents.has(name) && !isStop(name) && !(decision === "deny" && canBlock(name))) {
    const comesLater = PROFILES[agent].running.session.dropsContextOn.includes(name);
    const text = plainLine(context.join(" "), MAX_QUOTED);
    if (!comesLater) losses.push(`${title} takes no context on ${name}, so the model did not get a hook's: ${text}`);
  }
  if (halt !== undefined && !canBlock(name)) {
    losses.push(
      `a hook ended the turn on ${name}, where ${title} may go on all the same: ${plainLine(halt, MAX_QUOTED)}`,
    );
  }
  return { outcome, losses: losses.map((loss) => plainLine(`Barbless: ${loss}`)) };
}
