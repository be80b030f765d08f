import type { Hook, Scope } from "../config/hook.js";
import type { Event, Received } from "../event/event.js";
import type { Outcome, RunResult } from "../event/outcome.js";
import { plainText } from "../system/plain-text.js";
import type { UserFolders } from "../system/user-folders.js";
import { takeLateOutput } from "./late-output.js";
import { Scopes } from "./scopes.js";
import { capStopLoop, resetStopLoop } from "./stop-loops.js";
import { SessionStore } from "./store.js";

/** What a set of hooks needs remembered. Whatever none of them needs is never looked up. */
interface Needs {
  scoped: readonly Hook[];
  once: boolean;
  stops: boolean;
  late: boolean;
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
    const tell = (message: string | undefined): void => {
      if (message && !outcome.messages.includes(plainText(message))) outcome.messages.push(plainText(message));
    };

    for (const { hook, result } of ran)
      if (hook.once && result.status === "ok") tell(this.#store.append(id, onceFact(hook)));
    if (stops && ran.length > 0 && (event.kind === "stop" || event.kind === "subagentStop")) {
      tell(capStopLoop(this.#store, event, outcome));
    }
    if (stops && event.kind === "userPromptSubmit") resetStopLoop(this.#store, event);
    if (scoped.length > 0) tell(this.#scopes.follow(received, scoped, outcome));
    if (late && carriesContext(event, outcome)) {
      for (const { context, messages } of takeLateOutput(this.folders, id)) {
        outcome.context.push(...context);
        outcome.messages.push(...messages);
      }
    }
    if (event.kind === "sessionEnd") this.#store.end(id);
  }

  /** Makes a scope's hooks active, in one session or in all, until the result is called. */
  openScope(scope: Scope, sessionId?: string): () => void {
    return this.#scopes.open(scope, sessionId);
  }
}

function needsOf(hooks: readonly Hook[]): Needs {
  return {
    scoped: hooks.filter(({ scope }) => scope),
    once: hooks.some(({ once }) => once),
    stops: hooks.some(({ event }) => event === "Stop" || event === "SubagentStop"),
    late: hooks.some(({ handler }) => handler.type === "command" && handler.async),
  };
}

function onceFact({ origin, event, matcher, condition, identity, name }: Hook): string {
  return JSON.stringify(["once", origin.owner, event, matcher, condition, identity ?? name]);
}

/** Whether context in this answer reaches the model. On a Stop it would also keep the agent at work. */
function carriesContext({ kind, session: { agent } }: Event, { decision, halt }: Outcome): boolean {
  if (decision === "deny" || halt !== undefined) return false;
  if (kind === "userPromptSubmit" || kind === "sessionStart") return agent !== "grok";
  if (kind === "preToolUse") return agent !== "gemini";
  return kind === "postToolUse" || kind === "postToolUseFailure";
}
