// V8 optimizes code that has run some thousands of times, which at an agent's pace takes hours. So after each of a
// process's first events, a second engine judges made-up ones. It has one hook, Barbless's own, and records nothing.
import { setTimeout as sleep } from "node:timers/promises";
import { type EventInput, type OwnAction, payloadFor, receive, typedEventOf } from "../agents/index.js";
import type { Agent } from "../event/agent.js";
import type { JsonObject, Received } from "../event/event.js";
import type { Outcome } from "../event/outcome.js";
import type { Lifetime } from "../system/lifetime.js";
import { readyMadeModule } from "../system/ready-made.js";

/** Real events come between the sittings, so that V8 also sees the ways that only those take. */
const SITTINGS = 8;
const ROUNDS_PER_SITTING = 50;
const QUIET_MS = 20;

/** It has no grants, and is built on the same QuickJS as any TypeScript hook. */
const STAND_IN = [{ hooks: [{ type: "wasm", module: readyMadeModule("secret-scan") }] }];
const CONFIG = { hooks: { PreToolUse: STAND_IN, PostToolUse: STAND_IN } };

const path = "/barbless-rehearsal/a.ts";
const TOOLS: Exclude<OwnAction, { kind: "other" }>[] = [
  { kind: "shell", command: "ls" },
  { kind: "read", path },
  { kind: "edit", changes: [{ kind: "update", path, oldText: "a", newText: "b" }] },
  { kind: "edit", changes: [{ kind: "create", path, newText: "b" }] },
];

interface StandIn {
  dispatch(event: EventInput, options: { agent: Agent; signal?: AbortSignal }): Promise<Outcome>;
  close(): Promise<void>;
}

interface Caller {
  agent: Agent;
  isTyped: boolean;
}

let sittingsLeft = SITTINGS;

export class Rehearsal {
  readonly #owner: Lifetime;
  readonly #open: (config: JsonObject) => Promise<StandIn>;
  readonly #closing = new AbortController();
  #engine?: Promise<StandIn>;
  #timer?: NodeJS.Timeout;
  #events = 0;
  #caller?: Caller;

  /** `owner` is the lifetime of the engine that judges the real events. */
  constructor(owner: Lifetime, open: (config: JsonObject) => Promise<StandIn>) {
    this.#owner = owner;
    this.#open = open;
    owner.onClose(() => this.#close());
  }

  /** Call this when a real event has been judged. It ends the sitting under way, and plans the next. */
  after(received: Received): void {
    this.#events++;
    if (sittingsLeft === 0) return;
    this.#caller = { agent: received.event.session.agent, isTyped: typedEventOf(received) !== undefined };
    // A failure costs only speed.
    this.#timer ??= setTimeout(() => this.#sit().catch(() => {}), QUIET_MS).unref();
    this.#timer.refresh();
  }

  async #close(): Promise<void> {
    clearTimeout(this.#timer);
    this.#closing.abort();
    await this.#engine?.then((engine) => engine.close()).catch(() => {});
  }

  async #sit(): Promise<void> {
    if (sittingsLeft === 0 || this.#owner.isBusy) return;
    sittingsLeft--;
    const seen = this.#events;
    const caller = this.#caller as Caller;
    const events = madeUpEvents(caller);
    this.#engine ??= this.#open(CONFIG);
    const engine = await this.#engine;
    const goesOn = async (event: EventInput, signal?: AbortSignal): Promise<boolean> =>
      this.#events === seen &&
      !this.#owner.isBusy &&
      (await engine.dispatch(event, { agent: caller.agent, signal })).runs[0]?.status === "ok";

    // The first event of each kind loads the hook, and closing must not wait for that.
    for (const event of events.slice(0, 2)) if (!(await goesOn(event, this.#closing.signal))) return;
    for (let round = 0; round < ROUNDS_PER_SITTING; round++) {
      // The process may end here.
      await sleep(0, undefined, { ref: false });
      for (const event of events) if (!(await goesOn(event))) return;
    }
  }
}

/** In the form that the caller uses, and of enough shapes that V8 doesn't bet on any one. */
function madeUpEvents({ agent, isTyped }: Caller): EventInput[] {
  const session = { agent, id: "rehearsal", cwd: "/barbless-rehearsal" };
  const typed = TOOLS.flatMap((tool): EventInput[] => [
    { kind: "preToolUse", tool, session },
    { kind: "postToolUse", tool, session, result: { text: "" } },
  ]);
  return isTyped ? typed : typed.map((event) => JSON.parse(payloadFor(agent, receive(event, session))));
}
