import { parseShell, type ShellCommand, type ShellWord } from "barbless/guest";
import type { Allowance } from "./allowance.js";
import { brief } from "./objections.js";

const VARIABLE = /\$(?:(\w+)|\{(\w+)(?::?\?[^}]{0,99}|:?[-=]([^}]{0,999}))?\})/g;
const DECLARES = /^(?:export|local|declare|typeset|readonly)$/;

/**
 * Visits each command of a line, once for each value that the line gives its variables.
 * Returns why some of the line was left unread, if it was.
 */
export function forEachCommand(
  line: string,
  allowance: Allowance,
  visit: (command: ShellCommand) => void,
): string | undefined {
  const parsed = parseShell(line);
  const variables = new Variables(allowance);
  const finished = allowance.covers(() => {
    for (const command of parsed.ok ? parsed.commands : parsed.partial) {
      for (const word of command.assignments) variables.assign(word);
      if (DECLARES.test(command.program)) for (const word of command.words) variables.assign(word);
      for (const reading of variables.readingsOf(command)) {
        allowance.spend(reading.words.length * 4);
        visit(reading);
        // `$SUDO rm x` may well be `rm x`.
        if (command.words[0]?.expands && reading.args.length > 0) visit(withWords(reading, reading.words.slice(1)));
      }
    }
  });
  return parsed.ok ? (finished ? undefined : "it is too long") : parsed.problem;
}

export function unreadable(hook: string, problem: string): string {
  return `${hook} can't tell what this would do: ${problem}. Write it more simply, or in parts.`;
}

export function shown({ program, args }: ShellCommand): string {
  return `\`${brief([program, ...args.slice(0, 30)].join(" ").trim())}\``;
}

export function withWords(command: ShellCommand, words: ShellWord[]): ShellCommand {
  const [path = "", ...args] = words.map(({ text }) => text);
  return { ...command, words, args, program: path.slice(path.lastIndexOf("/") + 1) };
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

  readingsOf(command: ShellCommand): ShellCommand[] {
    const open = [...command.words, ...command.redirects.map(({ target }) => target)].filter(({ expands }) => expands);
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
      const redirects = command.redirects.map((redirect) => ({ ...redirect, target: fill(redirect.target) }));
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
