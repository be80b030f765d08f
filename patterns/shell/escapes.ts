import type { Effort } from "./effort.js";

const ESCAPE =
  /\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|u([\da-fA-F]{1,4})|U([\da-fA-F]{1,8})|c([^\\])|([abeEfnrtv\\'"?]))/g;
const LETTERS = "abeEfnrtv";
const MEANINGS = "\x07\b\x1b\x1b\f\n\r\t\v";

/** One word that stands for just this text. It has no backslash of its own, so a grant reads it as a shell does. */
export function inQuotes(text: string): string {
  return `'${text.replaceAll("'", `'"'"'`)}'`;
}

/** The backslash escapes of `$'…'` and `printf`. */
export function unescaped(text: string, effort: Effort): string {
  return text.replace(ESCAPE, (_, octal, byte, short, long, control, letter) => {
    effort.spend(0.5);
    if (letter) return MEANINGS[LETTERS.indexOf(letter)] ?? letter;
    if (control) return String.fromCharCode(control.charCodeAt(0) & 0x1f);
    const code = octal ? Number.parseInt(octal, 8) & 0xff : Number.parseInt(byte ?? short ?? long, 16);
    return String.fromCodePoint(Math.min(code, 0x10ffff));
  });
}
