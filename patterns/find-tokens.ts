import { TOKEN_SHAPES, type TokenShape } from "./token-shapes.js";

export interface Token {
  shape: TokenShape;
  start: number;
  /** Where its prefix ends. */
  rest: number;
  end: number;
}

/** What may stand before a token: any sign, or an escape such as `\n` or `%3D`. */
const BEFORE = String.raw`[^A-Za-z\d](?:(?<=\\)[nrt]|(?<=%)[\dA-F]{2})?`;

/** One search finds the places where any kind may start, so that another kind costs no further pass. */
export class TokenFinder {
  readonly #shapes = new Map<string, TokenShape[]>();
  readonly #rests = new Map<TokenShape, RegExp>();
  readonly #starts: RegExp;

  constructor() {
    for (const shape of TOKEN_SHAPES) for (const prefix of shape[1].split(" ")) add(this.#shapes, prefix, shape);
    const prefixes = [...this.#shapes.keys()].filter(Boolean).sort((a, b) => b.length - a.length);
    const unprefixed = (this.#shapes.get("") ?? []).map(([, , rest]) => rest);
    this.#starts = new RegExp(`${BEFORE}(?=(${anyOf(prefixes)})|(?=[^\\s/]{30})(?:${unprefixed.join("|")}))`, "g");
  }

  /** The tokens that start in a part of a text. `onTry` is told of each place that is looked at closely. */
  find(text: string, from: number = 0, to: number = text.length, onTry?: (start: number) => void): Token[] {
    const tokens: Token[] = [];
    const starts = this.#starts;
    const part = (text[from - 1] ?? " ") + text.slice(from, to);
    starts.lastIndex = 0;
    for (let match = starts.exec(part); match; match = starts.exec(part)) {
      const start = from + starts.lastIndex - 1;
      onTry?.(start);
      const token = this.#tokenAt(text, start, match[1] ?? "");
      if (!token) continue;
      tokens.push(token);
      starts.lastIndex = token.end - from + 1;
    }
    return tokens;
  }

  #tokenAt(text: string, start: number, longestPrefix: string): Token | undefined {
    for (let length = longestPrefix.length; length >= 0; length--) {
      for (const shape of this.#shapes.get(longestPrefix.slice(0, length)) ?? []) {
        // Few texts get this far, so each kind is compiled only when one does.
        const pattern = this.#rests.get(shape) ?? new RegExp(`(?:${shape[2]})(?![A-Za-z\\d])`, "y");
        this.#rests.set(shape, pattern);
        pattern.lastIndex = start + length;
        if (pattern.test(text)) return { shape, start, rest: start + length, end: pattern.lastIndex };
      }
    }
    return undefined;
  }
}

/** Grouped by their first character, so that a place is compared with few of them. */
function anyOf(prefixes: string[]): string {
  const groups = new Map<string, string[]>();
  for (const prefix of prefixes) add(groups, prefix[0] as string, prefix.slice(1).replace(/[$+.|]/g, "\\$&"));
  return [...groups].map(([first, rests]) => `${first}(?:${rests.join("|")})`).join("|");
}

function add<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  lists.get(key)?.push(value) ?? lists.set(key, [value]);
}
