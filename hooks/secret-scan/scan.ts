import { TOKENS } from "../../patterns/token-shapes.js";

export interface Secret {
  /** Such as "an AWS access key". */
  kind: string;
  /** From 1. */
  line: number;
  /** Safe to show: at most the first four characters. */
  preview: string;
}

export interface ScanOptions {
  /** More kinds: a regular expression for each name. */
  patterns?: Record<string, string>;
  /** Is asked about each secret, whole. */
  isKnown?: (secret: string) => boolean;
}

const MAX_SECRETS = 10;

/** The look ahead spares most places the trial of each kind. */
const ANY_TOKEN = new RegExp(
  `(?=A[KSI]|sk|g[hil]|x[ao]|GO|rk|np|py|hf|(?<=G\\.))(?:${TOKENS.map(([, { source }]) => source).join("|")})`,
  "g",
);
const SHORT_WORDS = /(?:[^\w-]{1,999}|[\w-]{1,19}(?![\w-])){0,999}/y;
const LONG_WORD = /[\w-]{20}[\w.-]{0,999}/y;
/** With more long words than this, one search of all the rest is quicker. */
const MAX_LONG_WORDS = 200;

/** Each is searched for only in a text that has its mark. The secret is the group. */
const MARKED: [kind: string, mark: string, pattern: RegExp][] = [
  [
    "a private key",
    "PRIVATE KEY",
    /PRIVATE KEY(?: BLOCK)?-----(?:[\s"'+,#*]|\\[rn]|[A-Z][\w-]{2,20}: [^\n\\]{1,80}(?=[\n\\])){1,40}([A-Za-z\d+/]{40,80})/g,
  ],
  [
    "a password in a URL",
    "://",
    /:\/\/[\w.%+-]{0,64}:([^\s/@"'`<>${}()[\]*]{8,128})@(?!localhost|127\.|[\w.-]{0,64}(?:example|\.test\b|\.invalid\b))[\w-]{1,64}\./g,
  ],
  ["an AWS secret key", "_access_key", /secret_access_key["' ]{0,3}[:=]["' ]{0,3}([A-Za-z\d/+]{40})(?![\w/+])/g],
  ["an AWS secret key", "SECRET_ACCESS", /SECRET_ACCESS_KEY["' ]{0,3}[:=]["' ]{0,3}([A-Za-z\d/+]{40})(?![\w/+])/g],
  ["a Slack webhook", "hooks.slack", /hooks\.slack\.com\/services\/T\w{8,12}\/B\w{8,12}\/(\w{24})/g],
];

const PLACEHOLDER = /example|your[_-]|placeholder|redacted|changeme|x{6}|0{8}|^%|^(?:my|the)?[_-]?(?:pass|secret)/i;

/** The first few secrets in a text, in order. Takes time in proportion to the text's length. */
export function findSecrets(text: string, { patterns = {}, isKnown }: ScanOptions = {}): Secret[] {
  const found: { kind: string; index: number; secret: string }[] = [];
  const search = (pattern: RegExp, part: string, offset: number, kind?: string): void => {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(part); match && found.length < MAX_SECRETS; match = pattern.exec(part)) {
      const secret = match[1] ?? match[0];
      if (match[0] === "") pattern.lastIndex++;
      if (secret === "" || PLACEHOLDER.test(secret) || isKnown?.(secret)) continue;
      found.push({ kind: kind ?? kindOf(secret), index: offset + match.index, secret });
    }
  };

  forEachLongWord(text, (start, end) => search(ANY_TOKEN, text.slice(start, end), start));
  // In QuickJS, `split` finds a text three times as fast as `includes`.
  for (const [kind, mark, pattern] of MARKED) if (text.split(mark, 2).length > 1) search(pattern, text, 0, kind);
  for (const kind in patterns) search(new RegExp(patterns[kind] as string, "g"), text, 0, kind);

  let [line, counted] = [1, 0];
  return found
    .sort((a, b) => a.index - b.index)
    .map(({ kind, index, secret }) => {
      line += lineBreaksIn(text, counted, index);
      counted = index;
      return { kind, line, preview: `${secret.slice(0, Math.min(4, (secret.length >> 3) << 1))}…` };
    });
}

/** One cheap pass over ordinary code. A search for each token's prefix would cost as much as this, each time. */
function forEachLongWord(text: string, visit: (start: number, end: number) => void): void {
  for (let at = 0, words = 0; at < text.length; ) {
    SHORT_WORDS.lastIndex = at;
    SHORT_WORDS.test(text);
    at = LONG_WORD.lastIndex = SHORT_WORDS.lastIndex;
    if (!LONG_WORD.test(text)) continue;
    // A token may look back at the three characters before its word.
    const [start, end] = [Math.max(0, at - 3), LONG_WORD.lastIndex];
    const isLast = ++words > MAX_LONG_WORDS || end - at > 999;
    visit(start, isLast ? text.length : end);
    at = isLast ? text.length : end;
  }
}

function kindOf(token: string): string {
  return TOKENS.find(([, pattern]) => pattern.test(`SG.${token}`))?.[0] ?? "a token";
}

function lineBreaksIn(text: string, start: number, end: number): number {
  const part = text.slice(start, end);
  return part.length - part.replaceAll("\n", "").length;
}
