import type { Handler, Hook } from "../../config/hook.js";
import { type Received, toolOf } from "../../event/event.js";
import type { Outcome, Run } from "../../event/outcome.js";
import { attempt, causeOf } from "../../system/errors.js";
import { cut, plainText } from "../../system/plain-text.js";
import { MIB } from "../../system/units.js";
import type { Environment, UserFolders } from "../../system/user-folders.js";
import { callDigest, hookKey } from "../objections/exceptions.js";
import { isObjection } from "../objections/waive.js";
import { excerptOf, isWhole, MAX_REDACTED } from "./excerpt.js";
import { append, type Journal, LOG_VERSION, logFolder } from "./journal.js";
import { MAX_NAME, MAX_TEXT, mayQuote, type Objected, Scrubber, textsIn } from "./scrubber.js";

/** Where the runs may have got secrets from. */
export interface Exposure {
  env: Environment;
  /** For each run, its hook and the tool input that it was given. */
  ran: readonly { hook: Hook; saw?: unknown }[];
}

interface Queued {
  /** What both journals say of an event. */
  about: object;
  tool?: string;
  runs: readonly Run[];
  payload?: string;
  env: Environment;
  handlers: Handler[];
  eventTexts: string[] | undefined;
  /** Present if a hook denied or asked. */
  objected?: Objected & { call?: string; keys: (string | undefined)[] };
}

export const FLUSH_AFTER_MS: number = 200;
/** The queue is written at once when it holds about this much, whether or not timers get a turn. */
const MAX_QUEUED_CHARACTERS = 256 * 1024;
const CHARACTERS_PER_RUN = 128;
const MAX_WRITE_CHARACTERS = 128 * 1024;
/** An event that is only held, to be compared, counts for a part of its size: the queue may hold 16 MiB of those. */
const HELD_WEIGHT = 1 / 64;
const NOTHING: Exposure = { env: {}, ran: [] };
const MAX_LOGGED_EVENT_CHARACTERS = 1 * MIB;

const unwritten = new Set<LogWriter>();
let listening = false;

/** Keeps the record of what ran. It never throws, and never keeps a process alive. */
export class LogWriter {
  /** For the user, if the latest records could not be written. */
  fault?: string;
  #hasWritten = false;
  #queue: Queued[] = [];
  #queuedCharacters = 0;
  #timer?: NodeJS.Timeout;

  constructor(
    readonly folders: UserFolders,
    readonly project: string | undefined,
    /** It makes each record, and drops it. */
    readonly discards: boolean = false,
  ) {}

  /** On the hot path: it only queues. The first record is written at once, so that a fault is known in time to be told. */
  record(received: Received, { decision, runs }: Outcome, withEvent: boolean, exposure: Exposure = NOTHING): void {
    const { event, name } = received;
    const { agent, id } = event.session;
    const { env, ran } = exposure;
    const [session, eventName] = [cut(id, MAX_NAME), cut(name, MAX_NAME)];
    const { project } = this;
    const about = { version: LOG_VERSION, time: Date.now(), project, agent, session, event: eventName, decision };
    const payload = withEvent ? textOf(received) : undefined;
    const tool = toolOf(event)?.name;
    const eventTexts = !withEvent && runs.some(mayQuote) ? textsIn(received, ran) : [];
    const objected = runs.some(objects) ? this.#objected(received, runs, ran, withEvent) : undefined;
    const queue = this.discards ? [] : this.#queue;
    queue.push({
      about,
      tool,
      runs,
      payload,
      env,
      handlers: ran.map(({ hook }) => hook.handler),
      eventTexts,
      objected,
    });

    let size = id.length + name.length + (tool?.length ?? 0) + (payload?.length ?? 0);
    for (const { log, detail, warnings, reason } of runs) {
      size += reason?.length ?? 0;
      size += CHARACTERS_PER_RUN + (log?.length ?? 0) + (detail?.length ?? 0) + (warnings?.length ?? 0) * MAX_TEXT;
    }
    size += objected?.excerpt?.length ?? 0;
    for (const text of eventTexts?.length ? eventTexts : (objected?.unquotable ?? []))
      size += (text.length + CHARACTERS_PER_RUN) * HELD_WEIGHT;
    this.#queuedCharacters += size;
    if (this.#queuedCharacters > MAX_QUEUED_CHARACTERS || !this.#hasWritten) this.#flush();
    else this.#timer ??= this.#flushLater();
  }

  async close(): Promise<void> {
    this.#flush();
  }

  #objected(received: Received, runs: readonly Run[], ran: Exposure["ran"], withEvent: boolean): Queued["objected"] {
    const { event } = received;
    const whole = excerptOf(event);
    return {
      excerpt: whole && cut(whole, MAX_REDACTED),
      unquotable: withEvent || isWhole(event, whole) ? [] : textsIn(received, ran),
      call: callDigest(event, this.project),
      keys: ran.map(({ hook }, index) => (objects(runs[index]) ? hookKey(hook) : undefined)),
    };
  }

  #flushLater(): NodeJS.Timeout {
    unwritten.add(this);
    if (!listening) {
      listening = true;
      process.on("exit", () => {
        for (const writer of unwritten) writer.#flush();
      });
    }
    return setTimeout(() => this.#flush(), FLUSH_AFTER_MS).unref();
  }

  #flush(): void {
    const queue = this.#queue;
    this.#queue = [];
    this.#queuedCharacters = 0;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    unwritten.delete(this);
    this.#hasWritten = true;
    this.fault = undefined;

    const scrubbers = new Map<Environment, Scrubber>();
    this.#write("runs", queue, ({ about, tool, runs, env, handlers, eventTexts, objected }) => {
      const scrubber = scrubbers.get(env) ?? new Scrubber(env);
      scrubbers.set(env, scrubber);
      const record = { ...about, tool: tool && cut(tool, MAX_NAME), runs: scrubber.scrub(runs, handlers, eventTexts) };
      if (!objected) return record;
      const { excerpt, said } = scrubber.scrubObjections(runs, handlers, objected);
      const withReasons = record.runs.map((run, index) => ({ ...run, ...said[index], key: objected.keys[index] }));
      return { ...record, call: objected.call, excerpt, runs: withReasons };
    });
    const withEvents = queue.filter(({ payload }) => payload !== undefined);
    this.#write("events", withEvents, ({ about, payload }) => ({ ...about, payload }));
  }

  #write(journal: Journal, queue: readonly Queued[], toRecord: (queued: Queued) => object): void {
    try {
      let lines: string[] = [];
      let size = 0;
      for (const queued of queue) {
        const line = JSON.stringify(toRecord(queued));
        lines.push(line);
        size += line.length;
        if (size < MAX_WRITE_CHARACTERS && queued !== queue.at(-1)) continue;
        append(this.folders, journal, lines);
        lines = [];
        size = 0;
      }
    } catch (error) {
      // A full disk costs these records, and must not cost a verdict.
      const what = `the log in ${logFolder(this.folders)} can't be written (${causeOf(error)}), so runs go unrecorded`;
      this.fault = plainText(`Barbless: ${what}. Hooks still run. Free some space, or check its permissions.`);
    }
  }
}

function objects(run: Run | undefined): boolean {
  return isObjection(run?.decision);
}

/** Taken now, since an embedder may change its object afterwards. */
function textOf({ text, payload }: Received): string | undefined {
  const whole = text ?? attempt(() => JSON.stringify(payload));
  return whole && whole.length <= MAX_LOGGED_EVENT_CHARACTERS ? whole : undefined;
}
