import { secretSpans } from "./secrets.js";

/** So many letters and digits in a row, shared with a private text, count as a quote. */
const RUN = 8;
/** An escape of JSON, of a URL or of bytes, which is no part of the next word; or a word. */
const PIECE = /\\u([\da-f]{4})|((?:(?:%|\\x)[\da-f]{2})+)|\\[nrt]|([\p{L}\p{N}\p{M}]+)/giu;
const SIGNS = /[^\p{L}\p{N}\p{M}]/gu;

/** Quotes are compared by their letters and digits alone, so that quoting, escaping and case hide none. */
interface Word {
  start: number;
  end: number;
  letters: string;
}

/** Takes secrets out of a few short texts, and what they quote of private ones, which may be long. Linear in both. */
export function redact(texts: readonly string[], privateTexts: readonly string[]): string[] {
  const worded = texts.map((text) => ({ text, words: [...wordsIn(text)] }));
  const candidates = new Set<string>();
  for (const { words } of worded) {
    for (const { letters } of words) if (isTelling(letters)) candidates.add(letters);
    const all = lettersOf(words);
    for (let at = 0; at + RUN <= all.length; at++) candidates.add(all.slice(at, at + RUN));
  }
  const quoted = quotedFrom(privateTexts, candidates);

  return worded.map(({ text, words }) => {
    const hidden = new Uint8Array(text.length);
    for (const [start, end] of secretSpans(text)) hidden.fill(1, start, end);
    for (const { start, end } of quotedWords(words, quoted)) hidden.fill(1, start, end);
    return withoutHidden(text, hidden);
  });
}

/** Whether a word is long or odd enough to tell something by itself. Another may as well be the hook's own. */
function isTelling(letters: string): boolean {
  return letters.length >= (/^[a-z]+$/.test(letters) ? 6 : /^\d+$/.test(letters) ? 4 : 2);
}

/** The candidates that occur in a private text, and each private text that is shorter than a run. */
function quotedFrom(privateTexts: readonly string[], candidates: ReadonlySet<string>): Set<string> {
  const quoted = new Set<string>();
  const note = (piece: string): unknown => candidates.has(piece) && quoted.add(piece);
  for (const text of privateTexts) {
    let latest = "";
    let count = 0;
    for (const { letters } of wordsIn(text)) {
      note(letters);
      latest = latest.slice(1 - RUN) + letters;
      for (let at = 0; at + RUN <= latest.length; at++) note(latest.slice(at, at + RUN));
      count += letters.length;
    }
    if (count > 2 && count < RUN) quoted.add(latest);
  }
  return quoted;
}

function quotedWords(words: readonly Word[], quoted: ReadonlySet<string>): Word[] {
  const all = lettersOf(words);
  const owners = words.flatMap((word) => Array<Word>(word.letters.length).fill(word));
  const found = new Set<Word>();
  for (const [at, word] of owners.entries()) {
    for (let end = at + 1; end <= Math.min(at + RUN, all.length); end++) {
      // Less than a run counts only as whole words.
      const counts = end - at === RUN || (owners[at - 1] !== word && owners[end] !== owners[end - 1]);
      if (counts && quoted.has(all.slice(at, end))) for (const each of owners.slice(at, end)) found.add(each);
    }
  }
  return [...found];
}

function* wordsIn(text: string): Generator<Word> {
  for (const { 0: piece, 1: unit, 2: bytes = "", 3: word, index: start } of text.matchAll(PIECE)) {
    const letters = word ?? unescaped(unit, bytes).replace(SIGNS, "");
    if (letters) yield { start, end: start + piece.length, letters: letters.toLowerCase() };
  }
}

function unescaped(unit: string | undefined, bytes: string): string {
  return unit
    ? String.fromCharCode(Number.parseInt(unit, 16))
    : Buffer.from(bytes.replace(/%|\\x/gi, ""), "hex").toString();
}

function lettersOf(words: readonly Word[]): string {
  return words.map(({ letters }) => letters).join("");
}

/** One mark stands for hidden parts that only signs separate. */
function withoutHidden(text: string, hidden: Uint8Array): string {
  const marked = text.replace(/[\s\S]/g, (character, at: number) => (hidden[at] ? "\uFFFF" : character));
  return marked.replace(/\uFFFF(?:[^\p{L}\p{N}\uFFFF]{0,20}\uFFFF)*/gu, "[redacted]");
}
