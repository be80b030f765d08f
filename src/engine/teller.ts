import { deliversContext } from "../agents/index.js";
import { PROFILES } from "../agents/profiles.js";
import type { Received } from "../event/event.js";
import type { Outcome } from "../event/outcome.js";
import type { Reply } from "../event/verdict.js";
import { asLines, isCollected, recordLapses, summarize } from "../system/lapses.js";
import type { Environment, UserFolders } from "../system/user-folders.js";
import { type Lapse, noticeForModel } from "./lapses.js";
import { SessionStore } from "./sessions/store.js";

const MAX_SESSIONS = 500;
/** Of one session, so that a project can bury neither the user's own lapses nor the model's task. */
const MAX_UNTRUSTED_LAPSES = 10;
const MAX_FOR_MODEL = 30;
const FACT = "lapses";

interface Remembered {
  untrusted: Set<string>;
  /** What the model has heard or will hear. A sub-agent's model is another. */
  known: Set<string>;
  waiting: string[];
}

/** A headless agent shows no hook's message. This takes each lapse to the user by the ways that are left. */
export class Teller {
  readonly #store: SessionStore;
  readonly #sessions = new Map<string, Remembered>();

  constructor(
    folders: UserFolders,
    /** It keeps nothing for the user. */
    readonly discards: boolean = false,
  ) {
    this.#store = new SessionStore(folders);
  }

  /** For the launcher to print when the agent ends, or else for `atEnd`. */
  keep(received: Received, env: Environment, lapses: readonly Lapse[]): void {
    if (lapses.length === 0 || this.discards) return;
    const { untrusted } = this.#of(received);
    const lines = new Set<string>();
    for (const { forUser, isUntrusted } of lapses) {
      if (isUntrusted && untrusted.size < MAX_UNTRUSTED_LAPSES) untrusted.add(forUser);
      if (!isUntrusted || untrusted.has(forUser)) lines.add(forUser);
    }
    if (printsAtEnd(received, env)) this.#store.append(storedAs(received), FACT, asLines([...lines]));
    else recordLapses(env, [...lines]);
  }

  /**
   * Adds to the outcome's context what the model has yet to hear, once in a session. If this event can't carry it, it
   * waits for one that can. `isHeld` says that this event's context is kept for a later one anyway.
   */
  tellModel(received: Received, outcome: Outcome, lapses: readonly Lapse[], isHeld: boolean): void {
    const { event } = received;
    const session = lapses.length > 0 ? this.#of(received) : this.#sessions.get(event.session.id);
    if (!session) return;
    const { known, waiting } = session;
    for (const { forModel } of lapses) {
      const key = `${event.session.subagent?.id} ${forModel}`;
      if (!forModel || known.has(key) || waiting.length >= MAX_FOR_MODEL) continue;
      known.add(key);
      if (!waiting.includes(forModel)) waiting.push(forModel);
    }
    const denyCarries = "tool" in event && !PROFILES[event.session.agent].running.session.cutsReasons;
    // A refused prompt and a halted turn reach no model. A call that is asked about may never run.
    const isRead =
      outcome.halt === undefined &&
      (outcome.decision === "pass" || outcome.decision === "allow" || (outcome.decision === "deny" && denyCarries));
    if (waiting.length > 0 && isRead && (isHeld || deliversContext(received))) {
      outcome.context.unshift(noticeForModel(waiting.splice(0)));
    }
  }

  /** The reply to any event. At a session's end it fails, with the lapses, if only that makes the agent print them. */
  atEnd(received: Received, env: Environment, reply: Reply): Reply {
    if (received.event.kind !== "sessionEnd") return reply;
    this.#sessions.delete(received.event.session.id);
    if (!printsAtEnd(received, env)) return reply;
    const lines = summarize(this.#store.read(storedAs(received), FACT) ?? "");
    this.#store.end(storedAs(received));
    return lines.length > 0
      ? { exitCode: 1, stdout: "", stderr: `not every hook did its work.\n${lines.join("\n")}\n` }
      : reply;
  }

  #of({ event: { session } }: Received): Remembered {
    const remembered = this.#sessions.get(session.id) ?? { untrusted: new Set(), known: new Set(), waiting: [] };
    if (this.#sessions.size >= MAX_SESSIONS) this.#sessions.clear();
    this.#sessions.set(session.id, remembered);
    return remembered;
  }
}

function printsAtEnd({ event }: Received, env: Environment): boolean {
  return !isCollected(env) && PROFILES[event.session.agent].running.session.printsOnlyAtEnd?.(env) === true;
}

/** Apart from the session's other facts, which are gone before its end is answered. */
function storedAs({ event }: Received): string {
  return `${FACT} ${event.session.id}`;
}
