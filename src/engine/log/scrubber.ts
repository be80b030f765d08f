import type { Handler } from "../../config/hook.js";
import type { Received } from "../../event/event.js";
import type { Run } from "../../event/outcome.js";
import { cut } from "../../system/plain-text.js";
import { MIB } from "../../system/units.js";
import type { Environment } from "../../system/user-folders.js";
import { MAX_EXCERPT } from "./excerpt.js";
import { redact } from "./redact.js";
import { secretSpans, secretsOf, secretValues } from "./secrets.js";

export const MAX_TEXT: number = 2_000;
export const MAX_NAME: number = 200;
const MAX_WARNINGS = 10;
const MAX_COMPARED = 1 * MIB;
const WITHHELD = "[redacted: the event is too large to look for quotes of it]";

/** An event's fields that say where it comes from, and hold nobody's words. */
const ENVELOPE =
  /^(?:hook_?event_?name|session_?id|transcript_?path|cwd|workspace_?root|permission_?mode|model|timestamp|tool_?(?:name|use_?id)|(?:prompt|turn)_?id)$/i;

/**
 * The texts in an event and in the tool inputs that hooks saw, unless they are too many to compare. It takes a step for each
 * field, whatever the texts' lengths.
 */
export function textsIn(received: Received, ran: readonly { saw?: unknown }[]): string[] | undefined {
  try {
    const content = Object.entries(received.payload).flatMap(([name, value]) => (ENVELOPE.test(name) ? [] : [value]));
    const seen = new Set<unknown>([...content, ...ran.map(({ saw }) => saw)]);
    const texts: string[] = [];
    let size = 0;
    for (const value of seen) {
      if (typeof value === "object") for (const inner of Object.values(value ?? {})) seen.add(inner);
      else if (typeof value === "string" || typeof value === "number") {
        texts.push(`${value}`);
        size += `${value}`.length;
      }
      if (size + seen.size > MAX_COMPARED) return undefined;
    }
    return texts;
  } catch {
    // An embedder's object may throw when it is read.
    return undefined;
  }
}

/** Whether a run holds words that its hook chose. The cause of a skip, a timeout or a limit is Barbless's own. */
export function mayQuote({ status, detail, warnings, log }: Run): boolean {
  return Boolean(log || warnings?.length || (detail && status === "failed"));
}

/** A call that a hook denied or asked about. */
export interface Objected {
  excerpt: string | undefined;
  /** What the reasons must not quote, if that is known. */
  unquotable: readonly string[] | undefined;
}

/** Makes runs fit for the log: short, and without secrets. It serves one batch of one environment, and remembers. */
export class Scrubber {
  readonly #env: Environment;
  readonly #variables: string[];
  readonly #own = new Map<Handler | undefined, { secrets: string[]; cleaned: Map<string, string> }>();

  constructor(env: Environment) {
    this.#env = env;
    this.#variables = secretValues(env);
  }

  /** `handlers` are those of the runs, and `eventTexts` what the runs must not quote, if that is known. */
  scrub(runs: readonly Run[], handlers: readonly Handler[], eventTexts: readonly string[] | undefined): Run[] {
    const briefs = runs.map(brief);
    const quoting = briefs.filter(mayQuote);
    if (quoting.length > 0) {
      const secrets = runs.flatMap((run, index) => (mayQuote(run) ? this.#ownOf(handlers[index]).secrets : []));
      const texts = quoting.flatMap(({ detail = "", log = "", warnings = [] }) => [detail, log, ...warnings]);
      const cleaned = (
        eventTexts ? redact(texts, [...new Set(secrets), ...eventTexts]) : texts.map((text) => text && WITHHELD)
      ).values();
      const next = (): string => cut(cleaned.next().value ?? "", MAX_TEXT);
      for (const run of quoting) {
        run.detail = next() || undefined;
        run.log = next() || undefined;
        run.warnings = run.warnings?.map(next);
      }
    }
    for (const [index, run] of briefs.entries()) {
      run.hook = this.#fixed(run.hook, handlers[index]);
      if (run.detail && !mayQuote(run)) run.detail = this.#fixed(run.detail, handlers[index]);
    }
    return briefs;
  }

  /** The excerpt, and each run's reason and rule. */
  scrubObjections(
    runs: readonly Run[],
    handlers: readonly Handler[],
    { excerpt = "", unquotable }: Objected,
  ): { excerpt?: string; said: Pick<Run, "reason" | "rule">[] } {
    // A reason may quote a password without the flag that shows it to be one.
    const inCall =
      this.#fixed(excerpt, undefined) === excerpt ? [] : secretSpans(excerpt).map((span) => excerpt.slice(...span));
    const said = runs.map(({ reason, rule, status }, index) => {
      // The reason of a failure that blocks only repeats its detail.
      if (!reason || status !== "ok") return {};
      const [handler, text] = [handlers[index], cut(reason, MAX_TEXT)];
      const more = unquotable && [...inCall, ...unquotable];
      const cleaned = more?.length
        ? redact([text], [...this.#ownOf(handler).secrets, ...more])[0]
        : more && this.#fixed(text, handler);
      return { reason: cleaned ?? WITHHELD, rule: rule && this.#fixed(rule, handler) };
    });
    return { excerpt: cut(this.#fixed(excerpt, undefined), MAX_EXCERPT) || undefined, said };
  }

  /** A text that is the same on each event is cleaned once. */
  #fixed(text: string, handler: Handler | undefined): string {
    const { secrets, cleaned } = this.#ownOf(handler);
    if (!cleaned.has(text)) cleaned.set(text, redact([text], secrets)[0] as string);
    return cleaned.get(text) as string;
  }

  #ownOf(handler: Handler | undefined): { secrets: string[]; cleaned: Map<string, string> } {
    const own = this.#own.get(handler) ?? {
      secrets: [...this.#variables, ...(handler ? secretsOf(handler, this.#env) : [])],
      cleaned: new Map(),
    };
    this.#own.set(handler, own);
    return own;
  }
}

function brief({ hook, status, ms, decision, waived, fuel, memoryBytes, detail, warnings, log }: Run): Run {
  return {
    hook: cut(hook, MAX_NAME),
    status,
    ms: Math.round(ms * 1000) / 1000,
    decision,
    waived,
    fuel,
    memoryBytes,
    detail: detail && cut(detail, MAX_TEXT),
    warnings: warnings?.slice(0, MAX_WARNINGS).map((warning) => cut(warning, MAX_TEXT)),
    log: log && cut(log, MAX_TEXT),
  };
}
