// The one pass over a text. Under QuickJS a step of JavaScript costs as much as a hundred characters of a regular
// expression, so all that is plainly harmless is skipped inside the expression.
import type { Effort } from "./effort.js";

const cased = (word: string): string => word.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);

/** A password may be short, and a key may be cut up by signs, so these are found by the name before them. */
const TELLING = ["pass", "password", "passwd", "passphrase", "pwd", "secret", "key", "token"].map(cased).join("|");
const AFTER_NAME = String.raw`(?<=(?:${TELLING})["'\\\] ]{0,3}[:=])(?<!:secret:)[=> \\]{0,4}[^\s]{8}`;
const LOGIN_IN_URL = String.raw`//[^\s/@]{8,200}@`;
const LOGIN_IN_FLAG = String.raw`[^\s/]{8}(?<=(?: -u ?|--user[ =])["']?[\w.@+-]{1,64}:.{8})`;

const PLAIN_SIGN = `[:=](?!${LOGIN_IN_URL}|${AFTER_NAME}|${LOGIN_IN_FLAG})`;
const SHORT_WORD = String.raw`[^\w+~:=-]*[\w+~-]{0,15}(?:[^\w+~:=-]|${PLAIN_SIGN})`;

const HASH = [
  String.raw`(?:sha\d{1,3}-|(?<=(?:sha\d{1,3}-|\bh1:|;base64,)[A-Za-z\d+/]{0,40}))[A-Za-z\d+/]{8,}`,
  String.raw`(?<=(?:sha\d{0,3}|hash|checksum|commit|\bid|_id|Id)["':= ]{1,4})[\da-f]{8}(?:[\da-f]+|-[\da-f-]{27})(?![\w.:-])`,
].join("|");
const NAME_PART = String.raw`(?:[A-Z]?[a-z]{1,18}(?![a-z])(?:[A-Z][a-z]{2,14}){0,9}|[A-Z]{1,14})?\d{0,3}`;
const LONG_NAME = String.raw`(?:${NAME_PART}[_-]){0,12}${NAME_PART}(?![\w+~-])`;

/** The repeat has a bound, since the engine keeps a record of each round. */
const NEXT = new RegExp(
  String.raw`(?:${SHORT_WORD}|(?=[\w+~-]{16})(?:${HASH}|${LONG_NAME})){0,999}(?:([\w+~-]{16,})|[\w+~-]{0,15}([:=])|[\w+~-]*)`,
  "y",
);

/** The signs of a shorter one are not worth counting. */
const LONG_TEXT = 20_000;

export interface Visitor {
  /** Sixteen or more letters, digits and `_-+~` that are no plain name or hash. Returns where to go on. */
  longWord(start: number, end: number): number;
  /** A `:` or `=` that a secret may follow. */
  sign(at: number): void;
}

export function forEachCandidate(text: string, effort: Effort, visitor: Visitor): void {
  for (let at = 0; at < text.length; ) {
    NEXT.lastIndex = at;
    const match = NEXT.exec(text) as RegExpExecArray;
    at = NEXT.lastIndex;
    if (text.length > LONG_TEXT) effort.spend("sign", match[0].split(":").length + match[0].split("=").length);
    if (match[1]) at = visitor.longWord(at - match[1].length, at);
    else if (match[2]) visitor.sign(at - 1);
  }
}
