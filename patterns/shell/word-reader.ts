import { joined } from "./braces.js";
import { type Effort, Unreadable } from "./effort.js";
import { unescaped } from "./escapes.js";
import type { Part, Piece, Script, Syntax } from "./syntax.js";

// Each run has a bound, since a regex keeps a place to go back to for every character.
const UNQUOTED_RUN = /[^ \t\n|&;()<>'"\\$`{},]{1,4096}/y;
const QUOTED_RUN = /[^"\\$`]{1,4096}/y;
const ENCLOSED_RUN = /[^'"\\$`()[\]}<>]{1,4096}/y;
const ESCAPED_RUN = /[^\\'`]{1,4096}|\\?[\s\S]/y;
const VARIABLE = /\$(?:[A-Za-z_]\w{0,255}|[\d@*#?$!-])/y;
const OPENERS: Record<string, string> = { ")": "(", "]": "[" };

const literal = (text: string): Part => ({ text, expands: false });

/** Reads bash's words: quotes, escapes and expansions. The commands inside them are the subclass's job. */
export abstract class WordReader {
  protected at = 0;
  protected readonly text: string;
  protected readonly effort: Effort;
  protected readonly syntax?: Syntax;

  constructor(text: string, effort: Effort, syntax?: Syntax) {
    effort.spend(1, text.length / 2);
    this.text = text;
    this.effort = effort;
    this.syntax = syntax;
  }

  /** Reads commands up to and with the closer. */
  protected abstract substitution(closer: ")" | "}"): Script;
  /** Reads `(( … ))` from its first bracket, unless it turns out to be two subshells. */
  protected abstract arithmetic(): boolean;
  protected abstract backquoted(script: string): Script;
  /** Reads a text in which only expansions count, as in a here-document. */
  protected abstract expanded(text: string): Part[];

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
        const expands = /[*?]|^~|[=:]~/.test(run) || (run.includes("]") && opensClass(before, run));
        return { kind: "bare", text: run, expands };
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
      return inDoubleQuotes(this.quoted('"'));
    }
    if (char === "$" || char === "`") return this.#expansion(false);
    return this.#processSubstitution() ? this.#since(start) : undefined;
  }

  /** Up to and with the closing quote; with none, to the end of the text. */
  protected quoted(closer?: '"'): Part[] {
    const pieces: Part[] = [];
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
    return pieces;
  }

  /** Reads the inside of `${…}`, arithmetic or an extended glob, and passes over the closer. */
  protected enclosed(closer: string, isQuoted: boolean): Part[] {
    return this.effort.deeper(() => {
      const parts: Part[] = [];
      const kind = isQuoted ? undefined : "bare";
      for (let open = 1; ; ) {
        this.effort.spend(1);
        const run = this.take(ENCLOSED_RUN);
        if (run) parts.push({ kind, text: run, expands: false });
        const start = this.at;
        const char = this.text[start];
        if (char === undefined) throw new Unreadable(`a "${closer}" is missing`);
        if (char === "'" || (char === "$" && this.text[start + 1] === "'")) {
          const text = char === "$" ? this.#ansiQuoted() : this.#singleQuoted();
          // In `"${x:-'$(this)'}"` the single quotes don't keep `this` from running.
          parts.push(isQuoted ? inDoubleQuotes([literal("'"), ...this.expanded(text), literal("'")]) : literal(text));
        } else if (char === "$" || char === "`") parts.push(this.#expansion(isQuoted));
        else if (!isQuoted && this.#processSubstitution()) parts.push(this.#since(start));
        else {
          this.at += char === "\\" ? 2 : 1;
          if (char === OPENERS[closer]) open++;
          else if (char === closer && --open === 0) return parts;
          if (char === '"') parts.push(inDoubleQuotes(this.quoted('"')));
          else if (char !== "\\") parts.push({ kind, text: char, expands: false });
          else parts.push(literal(this.text.slice(start, this.at).replace(isQuoted ? /^\\(?=[$`"\\}])/ : "\\", "")));
        }
      }
    });
  }

  #expansion(isQuoted: boolean, quote?: '"'): Part {
    const start = this.at;
    if (this.text[start] === "`") {
      const script = this.#escapedUpTo("`").replace(quote ? /\\([$`\\"])/g : /\\([$`\\])/g, "$1");
      return this.#since(start, this.backquoted(script));
    }
    if (this.take(VARIABLE)) return this.#since(start);
    const opener = this.text[++this.at];
    if (this.text.startsWith("\\\n", this.at)) throw new Unreadable('a line is continued after a "$"');
    if (opener !== "(" && opener !== "{" && opener !== "[") return literal("$");
    if (opener === "(" && this.arithmetic()) return this.#since(start);
    this.at++;
    if (opener === "(") return this.#since(start, this.substitution(")"));
    if (opener === "[") return this.#since(start, undefined, this.enclosed("]", true));
    if (this.take(/[ \t\n|]/y)) return this.#since(start, this.substitution("}"));
    return this.#since(start, undefined, this.enclosed("}", isQuoted));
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

  #since(start: number, script?: Script, inside?: Part[]): Part {
    this.effort.spend(0, (this.at - start) / 8);
    const part: Part = { kind: "expansion", text: this.text.slice(start, this.at), expands: true, script, inside };
    this.syntax?.nodes.push(part);
    return part;
  }
}

function inDoubleQuotes(inside: Part[]): Part {
  const { text, expands } = joined(inside);
  return { kind: "quoted", text, expands, inside };
}

/** Whether a `]` in this run may close a glob's `[`. With several pieces it is not worth finding out. */
function opensClass(before: Piece[], run: string): boolean {
  return before.length > 0 || run.includes("[");
}
