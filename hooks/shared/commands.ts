import type { ShellCommand, ShellLine, ShellWord } from "barbless/guest";
import { Effort } from "../../patterns/shell/effort.js";
import { parseStarted, parseWith } from "../../patterns/shell/parse.js";
import type { Allowance } from "./allowance.js";
import { type Far, type Inner, innerCommands } from "./inner-commands.js";
import { brief } from "./objections.js";
import { isSearch } from "./searches.js";
import { baseName } from "./words.js";
import { WrittenScripts } from "./written-scripts.js";

const VARIABLE = /\$(?:(\w+)|\{(\w+)(?::?\?[^}]{0,99}|:?[-=]([^}]{0,999}))?\})/g;
const DECLARES = new Set(["export", "local", "declare", "typeset", "readonly"]);
/** Where a command starts on another machine or in a container. Like any unknown variable, it leads to no path. */
export const FAR_FOLDER = "$far";
const MAX_DEPTH = 8;

export interface Command extends ShellCommand {
  /** It runs on another machine or in a container. */
  far?: Far;
  /** The program whose arguments or code it was read from, such as `ssh` or `python3`. */
  behind?: string;
  /** The `find` that runs it. */
  finder?: ShellCommand;
  /** The `NAME=value` settings that the line may have put in its environment. */
  variables?: string[];
}

/**
 * Visits each command of a line, once for each value that the line gives its variables. That includes those behind
 * `ssh` or `docker exec`, and those that stand for an interpreter's code.
 * Returns why some of the line was left unread, if it was.
 */
export function forEachCommand(
  line: string,
  allowance: Allowance,
  visit: (command: Command) => void,
): string | undefined {
  const walk = new Walk(allowance, visit);
  const finished = allowance.covers(() => walk.line(line));
  return walk.problem ?? (finished ? undefined : "it is too long");
}

class Walk {
  problem?: string;
  readonly #allowance: Allowance;
  readonly #visit: (command: Command) => void;
  readonly #variables: Variables;
  readonly #effort = new Effort();
  #finder?: ShellCommand;
  #written?: WrittenScripts;
  #exported: string[] = [];
  /** The last command with settings before it, which pass to what it starts. */
  #prefixed?: Command;

  constructor(allowance: Allowance, visit: (command: Command) => void) {
    this.#allowance = allowance;
    this.#visit = visit;
    this.#variables = new Variables(allowance);
  }

  line(line: string): void {
    for (const command of this.#commandsOf(parseWith(this.#effort, line))) this.#command(command, 0);
  }

  #commandsOf(parsed: ShellLine, isGuess?: boolean): Command[] {
    if (parsed.ok) return parsed.commands;
    if (!isGuess || parsed.problem.includes(" too ")) this.problem ??= parsed.problem;
    return parsed.partial;
  }

  #command(command: Command, depth: number): void {
    const variables = this.#variables;
    for (const word of command.assignments) variables.assign(word);
    if (DECLARES.has(command.program)) for (const word of command.words) variables.assign(word);
    if (command.assignments.length > 0 || this.#prefixed || this.#exported.length > 0 || command.program === "export")
      this.#noteEnvironment(command);
    if (this.#finder && command.via.includes(this.#finder.program)) command.finder = this.#finder;
    for (const reading of variables.readingsOf(command)) {
      this.#allowance.spend(reading.words.length * 4);
      if (isSearch(reading.program)) this.#finder = reading;
      this.#visit(reading);
      const { program, words } = reading;
      let inners = innerCommands(reading, this.#allowance);
      if (command.words[0]?.expands) {
        // `$SUDO rm x` may well be `rm x`, and only now is it known that `$SHELL -c x` is a shell.
        if (program !== command.program) inners = [{ words }];
        if (words.length > 1) this.#visit(withWords(reading, words.slice(1)));
      }
      if (inners) for (const inner of inners) this.#inner(inner, reading, depth + 1);
      const written = this.#written?.runBy(reading);
      if (written) this.#inner(written.inner, { ...reading, input: written.input }, depth + 1);
      if (reading.redirects.length > 0 || program === "tee") {
        this.#written ??= new WrittenScripts();
        this.#written.note(reading);
      }
    }
  }

  #noteEnvironment(command: Command): void {
    const { program, args, assignments, via } = command;
    const outer = this.#prefixed && via.includes(this.#prefixed.program) ? this.#prefixed.variables : undefined;
    const own = program === "export" ? args : assignments.map(({ text }) => text);
    command.variables = (outer ?? this.#exported).concat(own);
    this.#allowance.spendOnMatching(command.variables.length / 2);
    if (program === "export" || program === "") this.#exported = command.variables;
    else if (own.length > 0) this.#prefixed = command;
  }

  #inner(inner: Inner, outer: Command, depth: number): void {
    this.#allowance.spend();
    if (depth > MAX_DEPTH) {
      this.problem ??= "it is nested too deeply";
      return;
    }
    // What the outer command writes to is here, and has been judged with it.
    const redirects = outer.redirects.filter(({ writes }) => !writes);
    const parent = { ...outer, redirects, directory: inner.far ? FAR_FOLDER : outer.directory };
    for (const command of this.#commandsOf(parseStarted(this.#effort, inner, parent), inner.isGuess)) {
      command.far = inner.far ?? outer.far;
      command.behind = outer.program;
      this.#command(command, depth);
    }
  }
}

/** Whether a line may hold one of some names. Quotes, escapes, expansions and lists can put one together. */
export function mayName(line: string, names: RegExp): boolean {
  return line.length > 2000 || /["'\\$`{*?[]|xargs|parallel/.test(line) || names.test(line);
}

export function unreadable(hook: string, problem: string): string {
  return `${hook} can't tell what this would do: ${problem}. Write it more simply, or in parts.`;
}

export function shown({ program, args, behind }: Command): string {
  const text = `\`${brief([program, ...args.slice(0, 30)].join(" ").trim())}\``;
  return behind ? `${text}, by way of ${brief(behind, 30)},` : text;
}

export function withWords(command: Command, words: ShellWord[]): Command {
  const [path = "", ...args] = words.map(({ text }) => text);
  return { ...command, words, args, program: baseName(path) };
}

/** Every value that each variable has had so far, since a line's branches are not followed. */
class Variables {
  readonly #values = new Map<string, string[]>();
  readonly #allowance: Allowance;

  constructor(allowance: Allowance) {
    this.#allowance = allowance;
  }

  assign({ text, expands }: ShellWord): void {
    const name = /^\w+(?==)/.exec(text)?.[0];
    if (!name) return;
    this.#allowance.spend();
    const value = text.slice(name.length + 1);
    const values = this.#values.get(name) ?? [];
    const count = expands ? this.#countOfReadings([value]) : 0;
    const added = count === 0 ? [value] : Array.from({ length: count }, (_, nth) => this.#filled(value, nth));
    this.#values.set(name, values.concat(added));
  }

  readingsOf(command: Command): Command[] {
    const hasDefault = ({ text }: ShellWord): boolean => text.includes("${");
    if (this.#values.size === 0 && !command.words.some(hasDefault) && !command.directory.includes("${")) {
      if (!command.redirects.some(({ operator, target }) => operator !== "<<" && hasDefault(target))) return [command];
    }
    const targets = command.redirects.flatMap(({ operator, target }) => (operator === "<<" ? [] : target));
    const open = [...command.words, ...targets].filter(({ expands }) => expands);
    const count = this.#countOfReadings([command.directory, ...open.map(({ text }) => text)]);
    if (count === 0) return [command];
    return Array.from({ length: count }, (_, nth) => {
      this.#allowance.spend((command.words.length + command.redirects.length) * 8);
      const fill = (word: ShellWord): ShellWord => {
        const text = word.expands ? this.#filled(word.text, nth) : word.text;
        return text === word.text ? word : { text, expands: /[$`]/.test(text) };
      };
      // Quotes are gone by now, so only what looks like a command or like flags is taken to be split.
      const words = command.words.flatMap((word, index) => {
        const filled = fill(word);
        const splits = filled !== word && word.text[0] === "$" && (index === 0 || filled.text[0] === "-");
        return splits ? filled.text.split(/\s+/).map((text) => ({ ...filled, text })) : filled;
      });
      const redirects = command.redirects.map((each) =>
        each.operator === "<<" ? each : { ...each, target: fill(each.target) },
      );
      const directory = this.#filled(command.directory, nth).replace(/^(?![./~$`])/, "./");
      return withWords({ ...command, redirects, directory }, words);
    });
  }

  #countOfReadings(texts: string[]): number {
    let count = 0;
    for (const text of texts) {
      if (!text.includes("$")) continue;
      for (const [, plain, braced, fallback] of text.matchAll(VARIABLE)) {
        this.#allowance.spend();
        count = Math.max(count, this.#valuesOf(plain ?? (braced as string), fallback).length);
      }
    }
    return count;
  }

  #valuesOf(name: string, fallback?: string): string[] {
    return this.#values.get(name) ?? (fallback && name !== "HOME" ? [fallback] : []);
  }

  #filled(text: string, nth: number): string {
    this.#allowance.spend(text.length / 16);
    return text.replace(VARIABLE, (written, plain, braced, fallback) => {
      const values = this.#valuesOf(plain ?? braced, fallback);
      const value = values[Math.min(nth, values.length - 1)] ?? written;
      this.#allowance.spend(value.length);
      return value;
    });
  }
}
