// Control characters but for tab and line feed, and the marks that reorder text.
const UNSAFE = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;

/** Text that a terminal shows as it is: what would steer the terminal appears as an escape. */
export function plainText(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** As `plainText`, on one line of at most `maxLength` characters. */
export function plainLine(text: string, maxLength: number = Number.POSITIVE_INFINITY): string {
  return cut(plainText(text.replace(/\s+/g, " ").trim()), maxLength);
}

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
