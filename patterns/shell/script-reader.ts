import { expandBraces, joined } from "./braces.js";
import { type Effort, OverLimit, Unreadable } from "./effort.js";
import { parseFlags } from "./flags.js";
import { isOfInput } from "./input.js";
import type { Assignment, Part, Script, SimpleCommand, Syntax, Word } from "./syntax.js";
import type { ShellCommand, ShellRedirect, ShellWord } from "./types.js";
import { WordReader } from "./word-reader.js";

const BLANKS = /(?:[ \t]|\\\n){1,4096}/y;
/** Most words are this plain. One that could be an assignment or a descriptor is not. */
const PLAIN_WORD = /[\w./:@%+^-]{1,4096}(?=[ \t\n;|&)]|$)/y;
const KEYWORD =
  /(?:if|then|elif|else|fi|for|select|while|until|do|done|case|esac|function|coproc|\{|\}|\[\[)(?=(?:\\\n){0,99}(?:[ \t\n;&|()<>]|$))/y;
const CLOSERS = /^(?:then|elif|else|fi|do|done|esac|\})$/;
const PIPELINE_PREFIX = /(?:!|time(?:[ \t]+-p)?(?=[ \t]+(?:[({!]|(?:if|for|while|until|case|\[\[) )))(?=[ \t(]|\\\n)/y;
/** Before a simple command, `parseShell` lists `time` as the wrapper that it also is. */
const TIME = /time(?:[ \t]+-p)?(?:[ \t]+--)?(?=[ \t])/y;
const REDIRECT = /(?:\d{1,9}|\{\w{1,99}\})?(?:<<<|<<-?|<>|<&|>&|>>|>\||[<>](?!\())|&>>?/y;
const ASSIGNMENT = /^[A-Za-z_]\w*(?:\[.*\])?\+?=/s;
const DECLARES = /^(?:alias|declare|export|local|readonly|typeset)$/;
const FUNCTION_BRACKETS = /\([ \t]*\)/y;

/** What a command takes over from its surroundings. */
export type Scope = Pick<ShellCommand, "via" | "pipedFrom" | "directory">;
export const topScope = (): Scope => ({ via: [], pipedFrom: [], directory: "." });

interface HereDocument {
  redirect: ShellRedirect;
  delimiter: string;
  isQuoted: boolean;
  stripsTabs: boolean;
}

/**
 * Reads bash's grammar. It adds each simple command to `commands`, or, as it is written, to `syntax` if that is given.
 * It doesn't look into a program's arguments.
 */
export class ScriptReader extends WordReader {
  readonly #commands: ShellCommand[];
  #scope: Scope;
  #awaited: HereDocument[] = [];
  #isSubstitution = false;
  #earlierDirectory?: string;
  #script: Script = { commands: [], joints: [] };
  #jointStart = 0;

  constructor(text: string, scope: Scope, commands: ShellCommand[], effort: Effort, syntax?: Syntax) {
    super(text, effort, syntax);
    this.#scope = scope;
    this.#commands = commands;
  }

  read(): Script {
    while (this.at < this.text.length) {
      const start = this.at;
      try {
        this.#list();
        if (this.at < this.text.length) throw this.#unexpected();
      } catch (error) {
        if (!this.syntax || !(error instanceof Unreadable) || error instanceof OverLimit) throw error;
        // Another shell may run what bash can't read, so the commands after it count too.
        this.syntax.problem ??= error.message;
        this.effort.spend(20);
        if (this.at === start) this.take(/.[^;\n]*;?/sy);
      }
    }
    return this.#endJoint(this.at);
  }

  protected substitution(closer: string): Script {
    const outer = [this.#scope, this.#awaited, this.#isSubstitution, this.#script, this.#jointStart] as const;
    [this.#awaited, this.#isSubstitution] = [[], true];
    [this.#script, this.#jointStart] = [{ commands: [], joints: [] }, this.at];
    try {
      this.#list();
      if (this.text[this.at] !== closer) throw this.#unexpected();
      if (this.#awaited.length > 0) throw new Unreadable("a here-document has no text");
      return this.#endJoint(this.at++);
    } finally {
      [this.#scope, this.#awaited, this.#isSubstitution, this.#script, this.#jointStart] = outer;
    }
  }

  #endJoint(end: number): Script {
    if (this.syntax) this.#script.joints.push(this.text.slice(this.#jointStart, end));
    return this.#script;
  }

  protected arithmetic(): boolean {
    if (!this.text.startsWith("((", this.at)) return false;
    const list = this.syntax?.nodes ?? this.#commands;
    const [start, found] = [this.at, list.length];
    this.at += 2;
    this.enclosed(")", true);
    if (this.text[this.at++] === ")") return true;
    this.effort.spend(0, this.at - start);
    [this.at, list.length] = [start, found];
    return false;
  }

  protected backquoted(script: string): Script {
    return new ScriptReader(script, this.#scope, this.#commands, this.effort, this.syntax).read();
  }

  protected expanded(text: string): Part[] {
    return new ScriptReader(text, this.#scope, this.#commands, this.effort, this.syntax).quoted();
  }

  /** Stops before whatever can't start a command. */
  #list(): void {
    this.effort.deeper(() => {
      for (;;) {
        this.#skipLines();
        const char = this.text[this.at];
        if (char === undefined || char === ")" || char === ";" || CLOSERS.test(this.#keywordAhead())) return;
        if (char === "}" && this.#isSubstitution) return;
        const scope = this.#scope;
        this.#pipeline();
        while (this.take(/&&|\|\|/y)) {
          this.#skipLines();
          this.#pipeline();
        }
        if (this.take(/&/y)) this.#scope = scope;
        else if (!this.take(/;(?![;&])/y) && this.text[this.at] !== "\n") return;
      }
    });
  }

  #pipeline(): void {
    while (this.take(PIPELINE_PREFIX) ?? (this.syntax && this.take(TIME))) this.#skipBlanks();
    const scope = this.#scope;
    let start = this.#commands.length;
    this.#command();
    while (this.take(/\|(?!\|)&?/y)) {
      const pipedFrom = this.#commands.slice(start);
      this.#skipLines();
      start = this.#commands.length;
      this.#scope = { ...scope, pipedFrom };
      this.#command();
      this.#scope = scope;
    }
  }

  #command(): void {
    const start = this.#commands.length;
    if (!this.#compound()) {
      const simple: SimpleCommand | undefined = this.syntax && {
        kind: "command",
        assignments: [],
        words: [],
        redirects: [],
      };
      try {
        this.#simple(simple);
      } catch (error) {
        // The words before a mistake count.
        if (simple) this.syntax?.nodes.push(simple);
        throw error;
      }
      return;
    }
    const inside = this.#commands.slice(start);
    const redirects: ShellRedirect[] = [];
    do this.#skipBlanks();
    while (this.#redirect(redirects));
    if (redirects.length === 0) return;
    if (inside.length === 0) this.#add([], [], redirects);
    for (const command of inside) {
      this.effort.spend(redirects.length + command.redirects.length);
      const hasOwnPipe = command.pipedFrom !== this.#scope.pipedFrom;
      command.redirects = [...redirects.filter((each) => !hasOwnPipe || !isOfInput(each)), ...command.redirects];
    }
  }

  #compound(): boolean {
    const start = this.at;
    if (this.text[start] === "(") {
      if (this.arithmetic()) this.#addBuiltin("((", [{ text: this.text.slice(start + 2, this.at - 2), expands: true }]);
      else {
        const scope = this.#scope;
        this.at++;
        this.#list();
        if (!this.take(/\)/y)) throw this.#unexpected();
        this.#scope = scope;
      }
      return true;
    }
    const keyword = this.take(KEYWORD);
    if (keyword === undefined) return false;
    this.#skipBlanks();
    if (keyword === "{") this.#listUpTo("}");
    else if (keyword === "if") this.#if();
    else if (keyword === "while" || keyword === "until") {
      this.#listUpTo("do");
      this.#listUpTo("done");
    } else if (keyword === "for" || keyword === "select") this.#for();
    else if (keyword === "case") this.#case();
    else if (keyword === "[[") this.#test();
    else if (keyword === "function") this.#function(this.#word());
    else if (keyword === "coproc") {
      this.take(/\w+[ \t]+(?=[{(]|(?:if|for|while|until|case) )/y);
      this.effort.deeper(() => this.#command());
    } else throw new Unreadable(`"${keyword}" is out of place`);
    return true;
  }

  #listUpTo(...closers: string[]): string {
    this.#list();
    const keyword = this.#keywordAhead();
    if (!closers.includes(keyword)) throw new Unreadable(`a "${closers[0]}" is missing`);
    this.at += keyword.length;
    return keyword;
  }

  #if(): void {
    let next = "elif";
    while (next === "elif") {
      this.#listUpTo("then");
      next = this.#listUpTo("fi", "elif", "else");
    }
    if (next === "else") this.#listUpTo("fi");
  }

  #for(): void {
    if (this.text[this.at] === "(") this.#compound();
    else {
      const name = this.#word().text;
      this.syntax?.nodes.push({ kind: "assignment", name });
      this.#skipLines();
      const values = this.take(/in(?=[ \t\n;\\])/y) ? this.#words(false) : [{ text: "$@", expands: true }];
      this.#add(
        [],
        values.map(({ text, expands }) => ({ text: `${name}=${text}`, expands })),
        [],
      );
    }
    this.take(/[ \t]*;/y);
    this.#skipLines();
    const opener = this.take(KEYWORD);
    if (opener !== "do" && opener !== "{") throw new Unreadable('a "do" is missing');
    this.#listUpTo(opener === "do" ? "done" : "}");
  }

  #case(): void {
    this.#addBuiltin("case", [this.#word()]);
    this.#skipLines();
    if (!this.take(/in(?=[ \t\n])/y)) throw this.#unexpected();
    for (this.#skipLines(); this.#keywordAhead() !== "esac"; this.#skipLines()) {
      this.take(/\(/y);
      do this.#word();
      while (this.take(/\|/y));
      if (!this.take(/\)/y)) throw this.#unexpected();
      this.#list();
      if (!this.take(/;;&?|;&/y)) break;
    }
    this.#listUpTo("esac");
  }

  #test(): void {
    const words: ShellWord[] = [];
    for (this.#skipLines(); !this.take(/\]\](?=[ \t\n;&|)<>]|$)/y); this.#skipLines()) {
      const operator = this.take(/[&|()]|[<>](?!\()/y);
      words.push(operator ? { text: operator, expands: false } : this.#word());
    }
    this.#addBuiltin("[[", words);
  }

  /** The body's commands are listed as if it were called. */
  #function(name: ShellWord): void {
    this.#addBuiltin("function", [name]);
    this.take(FUNCTION_BRACKETS);
    this.#skipLines();
    const scope = this.#scope;
    this.effort.deeper(() => this.#command());
    this.#scope = scope;
  }

  #simple(simple?: SimpleCommand): void {
    const words: ShellWord[] = [];
    const assignments: ShellWord[] = [];
    const redirects: ShellRedirect[] = [];
    const first = this.at;
    let end = first;
    for (; ; end = this.at, this.#skipBlanks()) {
      const plain = this.take(PLAIN_WORD);
      if (plain !== undefined) {
        this.effort.spend(0.5, plain.length / 2);
        words.push({ text: plain, expands: false });
        simple?.words.push([{ kind: "bare", text: plain, expands: false }]);
        continue;
      }
      if (this.#redirect(redirects, simple)) continue;
      const start = this.at;
      const pieces = this.pieces();
      if (pieces.length === 0) break;
      const written = this.text.slice(start, Math.min(this.at, start + 4096)).replaceAll("\\\n", "");
      const assigns = ASSIGNMENT.test(written);
      const isArray = assigns && written.endsWith("=") && this.take(/\(/y) !== undefined;
      if (simple) this.#note(simple, pieces, assigns ? assignmentOf(written, isArray ? [] : pieces) : undefined);
      if (isArray) {
        const values = this.#words(true).map(({ text }) => text);
        if (!this.take(/\)/y)) throw this.#unexpected();
        (words.length > 0 ? words : assignments).push({ text: `${written}(${values.join(" ")})`, expands: true });
      } else if (words.length === 0 && assigns) assignments.push(joined(pieces));
      else if (words.length === 0 && !simple && /^\w+\[[^\]]*$/.test(written))
        throw new Unreadable("an array's index has a space in it");
      else for (const word of this.#expand(pieces)) words.push(word);
    }
    if (this.at === first) throw this.#unexpected();
    if (words.length === 1 && this.take(FUNCTION_BRACKETS)) this.#function(words[0] as ShellWord);
    else if (simple) {
      this.syntax?.nodes.push(simple);
      this.#endJoint(first).commands.push(simple);
      this.#jointStart = end;
    } else this.#followCd(this.#add(words, assignments, redirects));
  }

  /** A word that looks like an assignment is one before the program, and after `export` and its kin. */
  #note({ assignments, words }: SimpleCommand, word: Word, assignment?: Assignment): void {
    const [program] = words;
    if (assignment && (!program || DECLARES.test(joined(program).text))) {
      this.syntax?.nodes.push(assignment);
      if (program) words.push([{ kind: "expansion", text: assignment.name, expands: true }]);
      else assignments.push(assignment);
    } else words.push(word);
  }

  #expand(word: Word): ShellWord[] {
    return this.syntax ? [joined(word)] : expandBraces(word, this.effort);
  }

  #followCd({ program, args }: ShellCommand): void {
    const [name, ...rest] = program === "builtin" || program === "command" ? args : [program, ...args];
    if (name !== "cd" && name !== "pushd" && name !== "popd") return;
    const target = name === "popd" ? "-" : (parseFlags(rest).operands[0] ?? "~");
    const { directory } = this.#scope;
    const next = target === "-" ? (this.#earlierDirectory ?? "$OLDPWD") : directoryAfter(directory, target);
    this.effort.spend(0, next.length);
    this.#earlierDirectory = directory;
    this.#scope = { ...this.#scope, directory: next };
  }

  #redirect(redirects: ShellRedirect[], simple?: SimpleCommand): boolean {
    const whole = this.take(REDIRECT);
    if (whole === undefined) return false;
    const written = whole.replace(/^[^<>&]+/, "");
    this.#skipBlanks();
    const start = this.at;
    const pieces = this.pieces();
    if (pieces.length === 0) throw this.#unexpected();
    const operator = written === "<<-" ? "<<" : written;
    const target = operator.startsWith("<<") ? joined(pieces) : (this.#expand(pieces)[0] ?? joined(pieces));
    const writes = operator.includes(">") && !(operator === ">&" && /^(?:\d+-?|-)$/.test(target.text));
    const redirect: ShellRedirect = { operator, target, writes };
    if (whole !== written) redirect.descriptor = whole.slice(0, -written.length);
    redirects.push(redirect);
    simple?.redirects.push({ ...redirect, word: pieces });
    if (operator === "<<") {
      const isQuoted = /['"]|\\[^\n]/.test(this.text.slice(start, this.at));
      this.#awaited.push({ redirect, delimiter: target.text, isQuoted, stripsTabs: written === "<<-" });
      redirect.target = { text: "", expands: false };
    }
    return true;
  }

  #hereDocument({ redirect, delimiter, isQuoted, stripsTabs }: HereDocument): void {
    const lines: string[] = [];
    while (this.at < this.text.length) {
      let line = this.#restOfLine();
      while (!isQuoted && this.#endsInEscape(line) && this.at < this.text.length) {
        this.at++;
        line = line.slice(0, -1) + this.#restOfLine();
        this.effort.spend(0, line.length / 8);
      }
      if (stripsTabs) line = line.replace(/^\t+/, "");
      // Bash lets the bracket that closes a substitution stand on the delimiter's line.
      if (this.#isSubstitution && line.startsWith(delimiter) && line.includes(")", delimiter.length)) {
        this.at -= line.length - delimiter.length;
        break;
      }
      this.at = Math.min(this.at + 1, this.text.length);
      if (line === delimiter) break;
      lines.push(line);
    }
    const text = [...lines, ""].join("\n");
    redirect.target = isQuoted ? { text, expands: false } : joined(this.expanded(text));
  }

  #endsInEscape(line: string): boolean {
    let start = line.length;
    for (; line[start - 1] === "\\"; start--) this.effort.spend(0.25);
    return (line.length - start) % 2 === 1;
  }

  #restOfLine(): string {
    this.effort.spend(0.25);
    const [start, end] = [this.at, this.text.indexOf("\n", this.at)];
    this.at = end < 0 ? this.text.length : end;
    return this.text.slice(start, this.at);
  }

  #word(): ShellWord {
    this.#skipBlanks();
    const pieces = this.pieces();
    if (pieces.length === 0) throw this.#unexpected();
    this.#skipBlanks();
    return joined(pieces);
  }

  #words(spansLines: boolean): ShellWord[] {
    const words: ShellWord[] = [];
    for (;;) {
      if (spansLines) this.#skipLines();
      else this.#skipBlanks();
      const pieces = this.pieces();
      if (pieces.length === 0) return words;
      for (const word of this.#expand(pieces)) words.push(word);
    }
  }

  #skipBlanks(): void {
    do this.effort.spend(0.5);
    while (this.take(BLANKS)?.[4095]);
    if (this.text[this.at] === "#") this.#restOfLine();
  }

  #skipLines(): void {
    for (this.#skipBlanks(); this.text[this.at] === "\n"; this.#skipBlanks()) {
      this.at++;
      for (const document of this.#awaited.splice(0)) this.#hereDocument(document);
    }
  }

  #keywordAhead(): string {
    const keyword = this.take(KEYWORD) ?? "";
    this.at -= keyword.length;
    return keyword;
  }

  #addBuiltin(name: string, args: ShellWord[]): void {
    this.#add([{ text: name, expands: false }, ...args], [], []);
  }

  #add(words: ShellWord[], assignments: ShellWord[], redirects: ShellRedirect[]): ShellCommand {
    this.effort.spend(2);
    this.effort.spendOnFlags(words);
    const command = commandOf(words, assignments, redirects, this.#scope);
    this.#commands.push(command);
    return command;
  }

  #unexpected(): Unreadable {
    const char = this.text[this.at];
    return new Unreadable(char ? `${JSON.stringify(char)} is out of place` : "it ends too soon");
  }
}

function assignmentOf(written: string, word: Word): Assignment {
  const name = written.split(/\W/, 1)[0] as string;
  const index = word.findIndex(
    (piece) => typeof piece !== "string" && piece.kind === "bare" && piece.text.includes("="),
  );
  if (index < 0) return { kind: "assignment", name };
  const [first, ...rest] = word.slice(index) as [Part, ...Word];
  return { kind: "assignment", name, value: [{ ...first, text: first.text.replace(/^[^=]*=/, "") }, ...rest] };
}

export function commandOf(
  words: ShellWord[],
  assignments: ShellWord[],
  redirects: ShellRedirect[],
  { via, pipedFrom, directory }: Scope,
): ShellCommand {
  const args = words.map((word) => word.text);
  const path = args.shift() ?? "";
  const program = path.slice(path.lastIndexOf("/") + 1) || path;
  return { program, args, words, assignments, redirects, via, pipedFrom, directory };
}

export function directoryAfter(directory: string, target: string): string {
  return /^[/~$`]/.test(target) ? target : `${directory}/${target}`;
}
