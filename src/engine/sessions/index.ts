import { deliversContext } from "../../agents/index.js";
import { PROFILES } from "../../agents/profiles.js";
import { type Hook, isAsync, type Scope } from "../../config/hook.js";
import type { Received } from "../../event/event.js";
import type { Outcome, RunResult } from "../../event/outcome.js";
import { keepLateOutput, takeLateOutput } from "../../runners/command/late-output.js";
import { plainText } from "../../system/plain-text.js";
import type { UserFolders } from "../../system/user-folders.js";
import { Scopes } from "./scopes.js";
import { capStopLoop, isStop, resetStopLoop } from "./stop-loops.js";
import { SessionStore } from "./store.js";

/** What a set of hooks needs remembered. Whatever none of them needs is never looked up. */
interface Needs {
  scoped: readonly Hook[];
  once: boolean;
  stops: boolean;
  late: boolean;
  events: ReadonlySet<string>;
}

/** What is remembered from one event of a session to the next. */
export class Sessions {
  readonly #store: SessionStore;
  readonly #scopes: Scopes;
  #all: readonly Hook[] = [];
  #needs: Needs = needsOf([]);

  constructor(readonly folders: UserFolders) {
    this.#store = new SessionStore(folders);
    this.#scopes = new Scopes(this.#store);
  }

  /**
   * Sees every event before its hooks run. Of the hooks that match, keeps those in scope and not used up.
   * It changes nothing, so it may be asked again about the same event.
   */
  enter<H extends Hook>(received: Received, matching: readonly H[], all: readonly Hook[]): readonly H[] {
    if (all !== this.#all) {
      this.#all = all;
      this.#needs = needsOf(all);
    }
    if (this.#needs.scoped.length === 0 && !this.#needs.once) return matching;
    const { id } = received.event.session;
    return matching.filter(
      (hook) =>
        this.#scopes.isActive(hook, received) && !(hook.once && this.#store.read(id, onceFact(hook)) !== undefined),
    );
  }

  /** Sees every event after its hooks ran, and may amend the outcome. */
  leave(received: Received, ran: readonly { hook: Hook; result: RunResult }[], outcome: Outcome): void {
    const { event } = received;
    const { id } = event.session;
    const { scoped, once, stops, late } = this.#needs;
    if (scoped.length === 0 && !once && !stops && !late) return;
    for (const { hook, result } of ran)
      if (hook.once && result.status === "ok") tell(outcome, this.#store.append(id, onceFact(hook)));
    if (stops && ran.length > 0 && isStop(event)) tell(outcome, capStopLoop(this.#store, event, outcome));
    if (stops && event.kind === "userPromptSubmit") resetStopLoop(this.#store, event);
    if (scoped.length > 0) tell(outcome, this.#scopes.follow(received, scoped, outcome));
    if (late) this.#deliverLateOutput(received, outcome);
    if (event.kind === "sessionEnd") this.#store.end(id);
  }

  /**
   * For an outcome that goes to the agent itself, after `leave`. Context that the agent would drop on this event is
   * kept, and added to the session's next outcome that can carry it.
   */
  holdDroppedContext(received: Received, outcome: Outcome): void {
    const { agent, id } = received.event.session;
    const dropping = PROFILES[agent].running.session.dropsContextOn;
    if (!dropping.some((name) => this.#needs.events.has(name))) return;
    if (received.event.kind === "sessionEnd") this.#store.end(id);
    else if (!dropping.includes(received.name)) this.#deliverLateOutput(received, outcome);
    else if (outcome.decision !== "deny") tell(outcome, keepLateOutput(this.folders, id, { context: outcome.context }));
  }

  /** Whether `holdDroppedContext` keeps this event's context for a later one. */
  holdsContextOf({ event, name }: Received): boolean {
    return this.#needs.events.has(name) && PROFILES[event.session.agent].running.session.dropsContextOn.includes(name);
  }

  /** The message, unless this session has had it from any process. */
  once({ event }: Received, message: string): string[] {
    if (this.#store.read(event.session.id, message) !== undefined) return [];
    this.#store.append(event.session.id, message);
    return [message];
  }

  /** Makes a scope's hooks active, in one session or in all, until the result is called. */
  openScope(scope: Scope, sessionId?: string): () => void {
    return this.#scopes.open(scope, sessionId);
  }

  #deliverLateOutput(received: Received, outcome: Outcome): void {
    if (!carriesContext(received, outcome)) return;
    for (const { context, messages } of takeLateOutput(this.folders, received.event.session.id)) {
      outcome.context.push(...context);
      outcome.messages.push(...messages);
    }
  }
}

function tell({ messages }: Outcome, message: string | undefined): void {
  if (message && !messages.includes(plainText(message))) messages.push(plainText(message));
}

function needsOf(hooks: readonly Hook[]): Needs {
  return {
    scoped: hooks.filter(({ scope }) => scope),
    once: hooks.some(({ once }) => once),
    stops: hooks.some(({ event }) => event === "Stop" || event === "SubagentStop"),
    late: hooks.some(({ handler }) => isAsync(handler)),
    events: new Set(hooks.map(({ event }) => event)),
  };
}

function onceFact({ origin, event, matcher, condition, identity, name }: Hook): string {
  return JSON.stringify(["once", origin.owner, event, matcher, condition, identity ?? name]);
}

/** On a Stop, context would keep the agent at work. With a deny or a halt it may never be read. */
function carriesContext(received: Received, { decision, halt }: Outcome): boolean {
  return decision !== "deny" && halt === undefined && !isStop(received.event) && deliversContext(received);
}
