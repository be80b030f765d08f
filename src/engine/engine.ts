/// <reference lib="esnext.disposable" preserve="true" />
import { answer, type EventInput, lossesIn, receive } from "../agents/index.js";
import type { Hook, Scope } from "../config/hook.js";
import type { LoadOptions } from "../config/load.js";
import { type DiscoveryOptions, locate, type Place } from "../config/place.js";
import { createSelector } from "../config/select.js";
import type { Agent } from "../event/agent.js";
import type { Event, Received } from "../event/event.js";
import type { Outcome, Run } from "../event/outcome.js";
import type { Reply } from "../event/verdict.js";
import type { ModelFunction } from "../runners/model/model-function.js";
import type { Call, Surroundings } from "../runners/runner.js";
import { sha256 } from "../system/digest.js";
import { attempt } from "../system/errors.js";
import { Lifetime } from "../system/lifetime.js";
import { checkPackageFiles } from "../system/package-files.js";
import { plainText } from "../system/plain-text.js";
import { readyMadeName } from "../system/ready-made.js";
import type { Environment } from "../system/user-folders.js";
import type { AdmittedHook } from "../trust/admit.js";
import { AgentsGuards, type LeftToAgent } from "./agents-guards.js";
import { ConfigNotices, closedGuardsAmong } from "./config-notices.js";
import { type Dispatched, dispatch, emptyOutcome } from "./dispatch.js";
import type { EventArgument } from "./event-argument.js";
import type { IsUntold } from "./fail-open.js";
import type { Guards } from "./judge-rewrite.js";
import { lapsesIn } from "./lapses.js";
import { type LoadedHooks, loadHooks } from "./load-hooks.js";
import { LogWriter } from "./log/writer.js";
import { Exceptions } from "./objections/exceptions.js";
import { addObjection, OwnGuard, type OwnObjection, strongest } from "./objections/own-guard.js";
import { signed } from "./objections/signature.js";
import { Rehearsal } from "./rehearsal.js";
import { Sessions } from "./sessions/index.js";
import { Teller } from "./teller.js";

export interface EngineOptions extends DiscoveryOptions {
  /** Asks a model for `prompt` and `agent` hooks, in place of the built-in clients. */
  model?: ModelFunction;
  /** Told of each run, for telemetry. What it throws is ignored. */
  onRun?: (run: Run, event: string) => void;
  /** Told of slow work that a user may want to see: a first build, or a hook's `statusMessage`. */
  onProgress?: (line: string) => void;
  /** `false` keeps the engine from using idle time, after its first events, to have V8 optimize its code. */
  rehearse?: boolean;
}

export interface DispatchOptions {
  /** The calling agent, where the event doesn't show it. */
  agent?: Agent;
  /** Ends the hooks that still run. They are listed as skipped. */
  signal?: AbortSignal;
  /** The caller's working directory and environment, where they are not the engine's. */
  cwd?: string;
  env?: Environment;
}

interface Judge<Result> {
  (event: EventInput, options?: DispatchOptions): Promise<Result>;
  <const Given>(event: EventArgument<Given>, options?: DispatchOptions): Promise<Result>;
}

export interface Engine extends AsyncDisposable {
  /** The folder that an event's relative paths start from, unless it names another. */
  readonly cwd: string;
  /** Judges a typed event, or any agent's JSON. It never rejects over a hook, a config or an event. */
  dispatch: Judge<Outcome>;
  /** As `dispatch`, with the outcome also put as the calling agent expects it from a hook. */
  respond: Judge<{ outcome: Outcome; reply: Reply }>;
  /** Makes a sub-agent's or a skill's hooks active, in one session or in all, until the result is called. */
  openScope(scope: Scope, sessionId?: string): () => void;
  /** Waits for the dispatches under way, writes the log and lets the workers go. `await using` calls it. */
  close(): Promise<void>;
}

/** What the command line and the server set, beyond the public options. */
export interface HostOptions extends EngineOptions {
  oneShot?: boolean;
  /** For the engine that judges a rehearsal's made-up events. It records nothing, and gives way to real ones. */
  isRehearsal?: boolean;
  /** The folder that the agent was started in, where neither `cwd` nor its variable is that. */
  start?: string;
  leaveToAgent?: LeftToAgent;
  remarksOn?: (event: Event, place: Place) => Promise<Remarks> | undefined;
  onlySettingsOf?: LoadOptions["onlySettingsOf"];
  isTrial?: LoadOptions["isTrial"];
}

/** What the host itself has to say on an event. Each text is given once to a session, and to each of its sub-agents. */
export type Remarks = Partial<Pick<Outcome, "messages" | "context">>;

export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  checkPackageFiles();
  return createHostEngine({ ...options, isTrial: false, isRehearsal: false, rehearse: options.rehearse ?? true });
}

export async function createHostEngine(options: HostOptions): Promise<Engine> {
  const place = locate(options);
  return new LiveEngine(options, place, await loadHooks(place, options));
}

/** Files are checked for edits at most this often, so that a burst of events touches none. */
const RECHECK_MS = 20;
const MAX_REMEMBERED_MESSAGES = 10_000;

interface Prepared extends Pick<LoadedHooks, "stamps"> {
  /** With the reminders, whose scopes are followed too. */
  hooks: readonly Hook[];
  runnable: readonly AdmittedHook[];
  select: (received: Received) => readonly AdmittedHook[];
  surroundings: Surroundings;
  notices: ConfigNotices;
  /** Both are absent where the user's choices don't count. */
  exceptions?: Exceptions;
  ownGuard?: OwnGuard;
}

class LiveEngine implements Engine {
  readonly #options: HostOptions;
  readonly #place: Place;
  readonly #sessions: Sessions;
  readonly #agentsGuards?: AgentsGuards;
  readonly #log: LogWriter;
  readonly #teller: Teller;
  readonly #rehearsal?: Rehearsal;
  readonly #lifetime = new Lifetime();
  readonly #told = new Set<string>();
  #prepared: Prepared;
  #reloading?: Promise<void>;
  #checkedAt = Number.NEGATIVE_INFINITY;

  constructor(options: HostOptions, place: Place, loaded: LoadedHooks) {
    this.#options = options;
    this.#place = place;
    this.#sessions = new Sessions(place.folders);
    this.#agentsGuards = options.leaveToAgent && new AgentsGuards(place, options.leaveToAgent);
    this.#teller = new Teller(place.folders, options.isRehearsal);
    this.#log = new LogWriter(place.folders, place.project, options.isRehearsal);
    if (options.rehearse) {
      const standIn: HostOptions = { cwd: "/", env: place.env, isTrial: true, isRehearsal: true };
      this.#rehearsal = new Rehearsal(this.#lifetime, (config) => createHostEngine({ ...standIn, config }));
    }
    this.#lifetime.onClose(() => this.#log.close());
    this.#prepared = this.#prepare(loaded);
  }

  dispatch = async (payload: unknown, options: DispatchOptions = {}): Promise<Outcome> => {
    const received = this.#receive(payload, options);
    const judged = await this.#judge(received, options);
    this.#teller.keep(received, options.env ?? this.#place.env, lapsesIn(judged, received, []));
    return judged.outcome;
  };

  respond = async (payload: unknown, options: DispatchOptions = {}): Promise<{ outcome: Outcome; reply: Reply }> => {
    const received = this.#receive(payload, options);
    const judged = await this.#judge(received, options);
    const { outcome } = judged;
    const env = options.env ?? this.#place.env;
    const lapses = lapsesIn(judged, received, lossesIn(received, outcome));
    this.#teller.keep(received, env, lapses);
    this.#teller.tellModel(received, outcome, lapses, this.#sessions.holdsContextOf(received));
    this.#sessions.holdDroppedContext(received, outcome);
    const told = this.#prepared.exceptions ? signed(judged, received) : outcome;
    return { outcome, reply: this.#teller.atEnd(received, env, answer(received, told)) };
  };

  openScope = (scope: Scope, sessionId?: string): (() => void) => this.#sessions.openScope(scope, sessionId);

  close = (): Promise<void> => this.#lifetime.close();

  [Symbol.asyncDispose] = this.close;

  get cwd(): string {
    return this.#place.cwd;
  }

  #receive(payload: unknown, { agent, cwd, env }: DispatchOptions): Received {
    return receive(payload, { agent, cwd: cwd ?? this.#place.cwd, env: env ?? this.#place.env });
  }

  async #judge(received: Received, { cwd, env, signal }: DispatchOptions): Promise<Dispatched> {
    if (!this.#lifetime.enter()) throw new Error("The engine is closed. Make another with createEngine.");
    try {
      this.#noticeEdits();
      if (this.#reloading) await this.#reloading;
      const { hooks, notices, select, surroundings, exceptions, ownGuard } = this.#prepared;
      const call: Call = { received, cwd: cwd ?? this.#place.cwd, env: env ?? this.#place.env, signal, surroundings };
      call.isExcepted = exceptions?.on(received.event, this.#place.project);
      const isUntold: IsUntold = (message, byAnyProcess) =>
        this.#isUntold(received, message) &&
        !(byAnyProcess && surroundings.oneShot && this.#sessions.once(received, message).length === 0);

      let objection: OwnObjection | undefined;
      const guards: Guards = {
        own: (each) => {
          // Each reading of the call comes by here, and a rewritten input too.
          const found = ownGuard?.on(each.event);
          if (found) objection = strongest([objection, found]);
          return this.#sessions.enter(each, select(each), hooks);
        },
        agents: async (each) => (await this.#agentsGuards?.dueOn(each)) ?? [],
      };
      const due = guards.own(received);
      const { outcome, ran, aboutRuns }: Dispatched =
        due.length > 0 || "tool" in received.event
          ? await dispatch(due, call, guards, isUntold)
          : { outcome: emptyOutcome(), ran: [] };
      if (objection) addObjection(outcome, objection);
      this.#sessions.leave(received, ran, outcome);
      // A one-shot process takes the build that outlasted its event with it.
      const isCutShort = surroundings.oneShot && ran.some(({ result }) => result.cause === "outOfTime");
      if (received.event.kind === "sessionStart" || isCutShort) await this.#buildAhead();
      const following = this.#agentsGuards?.follow(received, outcome);
      if (following) await following;
      const remarks = this.#options.remarksOn?.(received.event, { ...this.#place, env: call.env });
      if (remarks) {
        const { messages = [], context = [] } = await remarks.catch((): Remarks => ({}));
        outcome.messages.push(...messages.filter((message) => isUntold(message)));
        outcome.context.push(
          ...context.filter((text) => isUntold(`${received.event.session.subagent?.id} ${sha256(text)}`)),
        );
      }

      if (received.incomplete && !ran.some(({ result }) => result.detail === received.incomplete)) {
        outcome.messages.push(plainText(`Barbless: ${received.incomplete}`));
      }
      if (received.fromStranger) outcome.messages.push(`Barbless: ${received.fromStranger}`);
      notices.tell(outcome.messages, received, isUntold, (some) => this.#sessions.enter(received, some, hooks));
      if (outcome.runs.length > 0)
        this.#log.record(received, outcome, surroundings.settings.logEvents, { env: call.env, ran });
      if (this.#log.fault) outcome.messages.push(...this.#sessions.once(received, this.#log.fault));
      const { onRun } = this.#options;
      // An embedder's telemetry must not cost a verdict.
      if (onRun) for (const run of outcome.runs) attempt(() => onRun(run, received.name));
      // A rehearsal runs in the quick lane, and must not be the reason for a worker there.
      if (ran.some(({ hook, result }) => result.fuel && hook.policy.lane === "quick")) this.#rehearsal?.after(received);
      return { outcome, ran, aboutRuns };
    } finally {
      this.#lifetime.leave();
    }
  }

  async #buildAhead(): Promise<void> {
    const { runnable, surroundings } = this.#prepared;
    if (!runnable.some(({ handler }) => handler.type === "wasm" && !readyMadeName(handler.module))) return;
    await (await import("../runners/wasm/build-ahead.js")).buildAhead(runnable, surroundings);
  }

  #noticeEdits(): void {
    const now = performance.now();
    if (this.#reloading || now - this.#checkedAt < RECHECK_MS) return;
    this.#checkedAt = now;
    if (!this.#prepared.stamps.changed()) return;
    this.#reloading = loadHooks(this.#place, this.#options)
      .then((loaded) => {
        this.#prepared = this.#prepare(loaded);
      })
      .finally(() => {
        this.#reloading = undefined;
      });
  }

  #prepare(loaded: LoadedHooks): Prepared {
    const { leaveToAgent, model, onProgress, oneShot = false, isRehearsal = false } = this.#options;
    const { project, folders } = this.#place;
    const { settings, stamps, choices } = loaded;
    const isOurs = (hook: Hook): boolean => !leaveToAgent?.runs(hook, loaded.hooks);
    const [hooks, reminders] = [loaded.hooks.filter(isOurs), loaded.reminders.filter(isOurs)];
    const lifetime = this.#lifetime;
    const surroundings = { project, folders, settings, stamps, model, onProgress, oneShot, isRehearsal, lifetime };
    const anchors = { home: folders.home, project };
    const select = createSelector([...hooks, ...closedGuardsAmong(reminders)], anchors);
    const notices = new ConfigNotices(loaded.problems, reminders, anchors);
    const prepared = { hooks: [...hooks, ...reminders], runnable: hooks, stamps, select, surroundings, notices };
    if (choices === undefined) return prepared;
    return { ...prepared, exceptions: new Exceptions(choices), ownGuard: OwnGuard.over(loaded, this.#place) };
  }

  /** A skipped hook or a broken config is mentioned once in each session. */
  #isUntold({ event }: Received, message: string): boolean {
    const key = `${event.session.id}\n${message}`;
    if (this.#told.has(key)) return false;
    if (this.#told.size >= MAX_REMEMBERED_MESSAGES) this.#told.clear();
    this.#told.add(key);
    return true;
  }
}
