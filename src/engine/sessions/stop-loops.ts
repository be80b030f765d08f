import { PROFILES } from "../../agents/profiles.js";
import type { Event } from "../../event/event.js";
import type { Outcome } from "../../event/outcome.js";
import type { SessionStore } from "./store.js";

const MAX_CONTINUATIONS = 8;

// One letter is stored for each Stop that was blocked: whether the agent said that it had already been continued.
const FLAGGED = "c";
const UNFLAGGED = "-";

type Stop = Event & { kind: "stop" | "subagentStop" };

export function isStop(event: Event): event is Stop {
  return event.kind === "stop" || event.kind === "subagentStop";
}

/** Counts the Stops in a row on which hooks kept the agent at work, and lets it go after the eighth. */
export function capStopLoop(store: SessionStore, event: Stop, outcome: Outcome): string | undefined {
  const { id } = event.session;
  const fact = loopFact(event.kind === "subagentStop" ? event.subagent.id : undefined);
  // Context on a Stop keeps an agent at work just as a block does.
  const continues = outcome.halt === undefined && (outcome.decision === "deny" || outcome.context.length > 0);
  let blocked = store.read(id, fact) ?? "";
  // An agent that sets the flag and has now cleared it is in a new turn, even if Barbless saw no prompt.
  if (blocked !== "" && (!continues || (!event.alreadyContinued && blocked.includes(FLAGGED)))) {
    store.forget(id, fact);
    blocked = "";
  }
  if (!continues) return undefined;
  if (blocked.length < MAX_CONTINUATIONS) return store.append(id, fact, event.alreadyContinued ? FLAGGED : UNFLAGGED);

  const names = outcome.runs.filter(({ decision }) => decision === "deny").map(({ hook }) => hook);
  const reason = outcome.reason ?? outcome.context.join("\n");
  outcome.decision = "pass";
  outcome.context = [];
  delete outcome.reason;
  const who = names.length > 0 ? `the hook ${names.join(", ")}` : "a hook";
  return `Barbless: ${who} kept the agent at work ${MAX_CONTINUATIONS} times in a row, which is the cap, so it may stop now. The count starts again with the next prompt. The last reason was: ${reason}`;
}

export function resetStopLoop(store: SessionStore, { session }: Event): void {
  // Where a Stop hook's retry is announced as a prompt too, the cleared flag marks a new turn.
  if (!PROFILES[session.agent].running.session.promptsAfterStop) store.forget(session.id, loopFact());
}

function loopFact(subagent?: string): string {
  return subagent === undefined ? "stops" : `stops:${subagent}`;
}
