import { TokenFinder } from "../../patterns/find-tokens.js";
import { forEachCandidate } from "./candidates.js";
import { Effort } from "./effort.js";
import { isPlaceholder, isWords, looksRandom } from "./looks.js";
import { KINDS, loginAt, matchAt, namedValueAt, privateKeyAround, type Value } from "./values.js";

export interface Secret {
  /** Such as "an AWS access key". */
  kind: string;
  value: string;
  start: number;
  /** It may well be harmless. */
  doubtful: boolean;
}

export interface ScanOptions {
  /** More kinds: a regular expression for each name. */
  patterns?: Record<string, string>;
  /** Whether a name counts as grounds. In a lock file, the names are those of packages. */
  byName?: boolean;
  effort?: Effort;
}

const TOKENS = new TokenFinder();
/** A token or a value may start some way before its long word: `SG.…`, `hooks.slack.com/services/…`. */
const LEAD = /(?<=([\w+/.~:|!$%\\=-]{0,40}([\w+/.~-]{0,80})))/y;
const LONGEST_TRY = 10_000;
/** No token is only this. */
const HEX = /^[\da-f]+$|^[\da-f]{8}-[\da-f-]{27}$/;
const TAIL = /[\w+/.~-]*/y;
const GAP = /[:=]{1,2}>?[ \t]{0,40}(?:[bru@]?\\?["'`])?/y;

/** The secrets in a text, in order, in time that follows its length. Throws `TooDense` rather than take more. */
export function findSecrets(text: string, options: ScanOptions = {}): Secret[] {
  const { patterns = {}, byName = true, effort = new Effort() } = options;
  effort.allowFor(text);
  const secrets: Secret[] = [];
  /** The end of the last thing that was recognized, be it a placeholder. */
  let taken = 0;

  const take = (found: Value | undefined, doubtful: boolean = found?.kind === KINDS.named): void => {
    if (!found || found.end <= taken) return;
    secrets.push({ kind: found.kind, value: text.slice(found.start, found.end), start: found.start, doubtful });
    taken = found.end;
  };
  const takeTokens = (from: number, to: number): void => {
    effort.spend("start", text.slice(from, to).replace(/[A-Za-z\d]+/g, "").length);
    const onTry = (start: number): void => {
      effort.spend("token");
      effort.spend("character", Math.min(to - start, LONGEST_TRY));
    };
    for (const { shape, start, rest, end } of TOKENS.find(text, from, to, onTry)) {
      if (end <= taken) continue;
      effort.spend("value");
      const [kind, , , doubtful] = shape;
      const body = text.slice(rest, end);
      if (doubtful ? looksRandom(body) : !isPlaceholder(body) && !isWords(body)) take({ kind, start, end }, !!doubtful);
      taken = end;
    }
  };
  /** A vendor's token is told as that, whatever stands before it. */
  const takeValue = (value: Value | undefined): void => {
    if (value) takeTokens(Math.max(0, value.start - 20), value.end);
    if (value && taken <= value.start) take(value);
  };

  forEachCandidate(text, effort, {
    longWord(start, end) {
      if (end <= taken) return taken;
      effort.spend("candidate");
      take(privateKeyAround(text, start, effort));
      if (end <= taken) return taken;
      const lead = matchAt(LEAD, text, start) as RegExpExecArray;
      matchAt(TAIL, text, end);
      const to = TAIL.lastIndex;
      const from = Math.max(taken, start - (lead[1] as string).length);
      if (!HEX.test(text.slice(from, to))) takeTokens(from, to);
      if (byName && taken < start) take(namedValueAt(text, start - (lead[2] as string).length, effort));
      return Math.max(to, taken);
    },
    sign(at) {
      if (at < taken) return;
      effort.spend("candidate");
      if (text[at] === ":") takeValue(loginAt(text, at, effort));
      if (byName && taken <= at && matchAt(GAP, text, at)) takeValue(namedValueAt(text, GAP.lastIndex, effort));
    },
  });

  for (const [kind, source] of Object.entries(patterns)) {
    for (const { 0: whole, 1: value = whole, index: start } of text.matchAll(new RegExp(source, "g"))) {
      if (value === "") continue;
      effort.spend("candidate");
      if (!isPlaceholder(value)) secrets.push({ kind, value, start, doubtful: false });
    }
  }
  return secrets.sort((a, b) => a.start - b.start);
}
