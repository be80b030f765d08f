import { joined, type Piece } from "./braces.js";
import { type Effort, Unreadable } from "./effort.js";
import { unescaped } from "./escapes.js";
import type { ShellWord } from "./types.js";

// Each run has a bound, since a regex keeps a place to go back to for every character.
const UNQUOTED_RUN = /[^ \t\n|&;()<>'"\\$`{},]{1,4096}/y;
const QUOTED_RUN = /[^"\\$`]{1,4096}/y;
const ENCLOSED_RUN = /[^'"\\$`()[\]}<>]{1,4096}/y;
const ESCAPED_RUN = /[^\\'`]{1,4096}|\\?[\s\S]/y;
const VARIABLE = /\$(?:[A-Za-z_]\w{0,255}|[\d@*#?$!-])/y;
const OPENERS: Record<string, string> = { ")": "(", "]": "[" };

const literal = (text: string): ShellWord => ({ text, expands: false });

/** Reads bash's words: quotes, escapes and expansions. The commands inside them are the subclass's job. */
export abstract class WordReader {
  protected at = 0;
  protected readonly text: string;
  protected readonly effort: Effort;

  constructor(text: string, effort: Effort) {
    effort.spend(1, text.length / 2);
    this.text = text;
    this.effort = effort;
  }

  /** Reads commands up to and with the closer. */
  protected abstract substitution(closer: ")" | "}"): void;
  /** Reads `(( … ))` from its first bracket, unless it turns out to be two subshells. */
  protected abstract arithmetic(): boolean;
  protected abstract backquoted(script: string): void;
  /** Reads a text in which only expansions count, as in a here-document. */
  protected abstract expanded(text: string): ShellWord;

  protected take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return undefined;
    const start = this.at;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  /** None where no word starts. */
  protected pieces(): Piece[] {
    const pieces: Piece[] = [];
    for (let piece = this.#piece(pieces); piece; piece = this.#piece(pieces)) {
      this.effort.spend(1, typeof piece === "string" ? 0 : piece.text.length / 2);
      pieces.push(piece);
    }
    return pieces;
  }

  #piece(before: Piece[]): Piece | undefined {
    while (this.text.startsWith("\\\n", this.at)) {
      this.effort.spend(0.25);
      this.at += 2;
    }
    const start = this.at;
    const run = this.take(UNQUOTED_RUN);
    if (run !== undefined) {
      if (this.text[this.at] !== "(" || !"?*+@!".includes(run.at(-1) as string)) {
        return { text: run, expands: /[*?]|^~|[=:]~/.test(run) || (run.includes("]") && opensClass(before, run)) };
      }
      this.at++;
      this.enclosed(")", false);
      return this.#since(start);
    }
    const char = this.text[start];
    if (char === "{" || char === "," || char === "}") {
      this.at++;
      return char;
    }
    if (char === "\\") {
      this.at = Math.min(start + 2, this.text.length);
      return literal(this.text[start + 1] ?? "\\");
    }
    if (char === "'") return literal(this.#singleQuoted());
    if (char === "$" && this.text[start + 1] === "'") return literal(this.#ansiQuoted());
    if (char === '"' || (char === "$" && this.text[start + 1] === '"')) {
      this.at += char === "$" ? 2 : 1;
      return this.quoted('"');
    }
    if (char === "$" || char === "`") return this.#expansion(false);
    return this.#processSubstitution() ? this.#since(start) : undefined;
  }

  /** Up to and with the closing quote; with none, to the end of the text. */
  protected quoted(closer?: '"'): ShellWord {
    const pieces: Piece[] = [];
    for (;;) {
      this.effort.spend(0.5);
      const run = this.take(QUOTED_RUN);
      if (run !== undefined) pieces.push(literal(run));
      const char = this.text[this.at];
      if (char === closer) break;
      if (char === undefined) throw new Unreadable("a quote is not closed");
      if (char === "$" || char === "`") pieces.push(this.#expansion(true, closer));
      else if (char === "\\") {
        const next = this.text[this.at + 1] ?? " ";
        const escapes = "$`\\\n".includes(next) || next === closer;
        this.at += escapes ? 2 : 1;
        if (next !== "\n") pieces.push(literal(escapes ? next : char));
      } else pieces.push(literal(this.text[this.at++] as string));
    }
    this.at++;
    return joined(pieces);
  }

  /** Passes over the inside of `${…}`, arithmetic or an extended glob, up to and with the closer. */
  protected enclosed(closer: string, isQuoted: boolean): void {
    this.effort.deeper(() => {
      for (let open = 1; open > 0; ) {
        this.effort.spend(1);
        this.take(ENCLOSED_RUN);
        const char = this.text[this.at];
        if (char === undefined) throw new Unreadable(`a "${closer}" is missing`);
        if (char === "$" && this.text[this.at + 1] === "'") this.#mayExpand(this.#ansiQuoted(), isQuoted);
        else if (char === "'") this.#mayExpand(this.#singleQuoted(), isQuoted);
        else if (char === "$" || char === "`") this.#expansion(isQuoted);
        else if (isQuoted || !this.#processSubstitution()) {
          this.at += char === "\\" ? 2 : 1;
          if (char === '"') this.quoted('"');
          else if (char === closer) open--;
          else if (char === OPENERS[closer]) open++;
        }
      }
    });
  }

  /** In `"${x:-'$(this)'}"` the single quotes don't keep `this` from running. */
  #mayExpand(text: string, isQuoted: boolean): void {
    if (isQuoted) this.expanded(text);
  }

  #expansion(isQuoted: boolean, quote?: '"'): ShellWord {
    const start = this.at;
    if (this.text[start] === "`") {
      const script = this.#escapedUpTo("`");
      this.backquoted(script.replace(quote ? /\\([$`\\"])/g : /\\([$`\\])/g, "$1"));
      return this.#since(start);
    }
    if (this.take(VARIABLE)) return this.#since(start);
    const opener = this.text[++this.at];
    if (this.text.startsWith("\\\n", this.at)) throw new Unreadable('a line is continued after a "$"');
    if (opener !== "(" && opener !== "{" && opener !== "[") return literal("$");
    if (opener === "(" && this.arithmetic()) return this.#since(start);
    this.at++;
    if (opener === "(") this.substitution(")");
    else if (opener === "[") this.enclosed("]", true);
    else if (this.take(/[ \t\n|]/y)) this.substitution("}");
    else this.enclosed("}", isQuoted);
    return this.#since(start);
  }

  #processSubstitution(): boolean {
    const char = this.text[this.at];
    if ((char !== "<" && char !== ">") || this.text[this.at + 1] !== "(") return false;
    this.at += 2;
    this.substitution(")");
    return true;
  }

  #singleQuoted(): string {
    const [start, end] = [this.at + 1, this.text.indexOf("'", this.at + 1)];
    if (end < 0) throw new Unreadable("a quote is not closed");
    this.at = end + 1;
    return this.text.slice(start, end);
  }

  /** Bash drops all that follows a zero byte. */
  #ansiQuoted(): string {
    this.at++;
    return unescaped(this.#escapedUpTo("'"), this.effort).split("\0", 1)[0] as string;
  }

  #escapedUpTo(quote: string): string {
    const start = ++this.at;
    while (this.text[this.at] !== quote) {
      this.effort.spend(0.5);
      if (!this.take(ESCAPED_RUN)) throw new Unreadable("a quote is not closed");
    }
    return this.text.slice(start, this.at++);
  }

  #since(start: number): ShellWord {
    this.effort.spend(0, (this.at - start) / 8);
    return { text: this.text.slice(start, this.at), expands: true };
  }
}

/** Whether a `]` in this run may close a glob's `[`. With several pieces it is not worth finding out. */
function opensClass(before: Piece[], run: string): boolean {
  return before.length > 0 || run.includes("[");
}
