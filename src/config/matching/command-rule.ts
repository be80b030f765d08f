import { parseShell } from "../../../patterns/shell/parse.js";
import type { ShellCommand, ShellWord } from "../../../patterns/shell/types.js";
import { isShell, runsUnknownScript } from "../../../patterns/shell/wrappers.js";
import { wildcard } from "../../../patterns/wildcard.js";
import type { ToolCall } from "../../event/event.js";
import { mayRunItsWords } from "./plain-programs.js";

export type ShellCall = ToolCall & { kind: "shell" };

/** Parsing holds up the dispatcher. */
const MAX_PARSED_LENGTH = 32 * 1024;
/** A line that names a rule's program more often than this among its arguments fits. */
const MAX_GUESSES = 32;
const UNKNOWN_TEXT = /[$`*?[{(]/;

/** A command as far as it is known: all of it, or the text before its first expansion. */
interface Candidate {
  text: string;
  whole: boolean;
}

interface Reading {
  commands: ShellWord[][];
  candidates: Candidate[];
  /** Runs of words that are given to programs which may run them. A command may start at any word. */
  given: ShellWord[][];
}

/** Each call's line is read once, however many rules ask. */
const readings = new WeakMap<ShellCall, Reading | undefined>();

/** Whether a line may run a command that fits the text of a `Bash(…)` rule. */
export function compileCommandRule(specifier: string): (tool: ShellCall) => boolean {
  // `git commit:*` is the older spelling of `git commit *`, and both take a bare `git commit`.
  const pattern = specifier.replace(/:\*$/, " *").replace(/\s+/g, " ");
  const tests = (pattern.endsWith(" *") ? [pattern, pattern.slice(0, -2)] : [pattern]).map(wildcard);
  const fits = (text: string): boolean => tests.some((test) => test(text));
  const [head = ""] = pattern.split("*");
  const mayFit = (known: string): boolean => head.startsWith(known) || (head !== pattern && known.startsWith(head));
  const isFit = ({ text, whole }: Candidate): boolean => fits(text) || (!whole && mayFit(`${text} `.trimStart()));
  const [program = "", subcommand = ""] = pattern.split(" ");
  const isProgram = wildcard(program);
  const startsIt = ({ text }: ShellWord): boolean => head !== "" && (isProgram(text) || isProgram(nameOf(text)));
  const fitsWords = (words: ShellWord[]): boolean => candidatesOf(words).some(isFit);
  const fitsShortened = (words: ShellWord[]): boolean => withoutOptionsBefore(subcommand, words).some(fitsWords);

  return (tool) => {
    if (!readings.has(tool)) readings.set(tool, read(tool.command));
    const reading = readings.get(tool);
    if (!reading || fits(tool.command.trim()) || reading.candidates.some(isFit)) return true;
    const guesses: ShellWord[][] = [];
    for (const words of reading.given) {
      for (const [index, word] of words.entries()) {
        if (startsIt(word) && guesses.push(words.slice(index)) > MAX_GUESSES) return true;
      }
    }
    return guesses.some((words) => fitsWords(words) || fitsShortened(words)) || reading.commands.some(fitsShortened);
  };
}

/** `undefined` if the line may run anything. */
function read(line: string): Reading | undefined {
  const parsed = line.length <= MAX_PARSED_LENGTH ? parseShell(line) : undefined;
  if (!parsed?.ok || parsed.commands.some(runsUnknownScript) || runsWhatItWrites(parsed.commands)) return undefined;
  const commands = parsed.commands.map(({ words }) => words);
  const candidates = commands.flatMap(candidatesOf);
  const doubtful = parsed.commands.filter(mayRunItsWords);
  if (doubtful.length === 0) return { commands, candidates, given: [] };
  const wrappers = new Set(parsed.commands.flatMap(({ via }) => via));
  if (doubtful.some((command) => !wrappers.has(command.program) && mayFeedAShell(command))) return undefined;
  const texts = new Set(doubtful.flatMap(({ args, input = "" }) => [args.join(" "), input]));
  return { commands, candidates, given: [...texts].flatMap(runsOfWords) };
}

/** As in `echo … > x.sh; sh x.sh`. */
function runsWhatItWrites(commands: ShellCommand[]): boolean {
  if (commands.length < 2) return false;
  const written = new Set<string>();
  return commands.some(({ program, args, redirects }) => {
    const isScriptRunner = isShell(program) || program === "source" || program === ".";
    if ([program, ...(isScriptRunner ? args : [])].some((path) => written.has(nameOf(path)))) return true;
    for (const { writes, target } of redirects) if (writes) written.add(nameOf(target.text));
    if (program === "tee") for (const path of args) if (path[0] !== "-") written.add(nameOf(path));
    return false;
  });
}

/** As in `curl … | sandbox sh`, where the reader doesn't know the wrapper. */
function mayFeedAShell({ words, pipedFrom }: ShellCommand): boolean {
  const shell = words.findIndex(({ text }, index) => index > 0 && isShell(nameOf(text)));
  return shell > 0 && (pipedFrom.length > 0 || words.slice(shell).some(({ expands }) => expands));
}

function runsOfWords(text: string): ShellWord[][] {
  return text.split(/[;&|()`'"\n]|(?<=(?:^| )--[\w-]{1,40})=/).map((run) =>
    run
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => ({ text: word, expands: UNKNOWN_TEXT.test(word) })),
  );
}

/** `git -C app push` as `git push`. Any option may have a value. */
function withoutOptionsBefore(subcommand: string, words: ShellWord[]): ShellWord[][] {
  const isOption = (index: number): boolean => /^[-+]/.test(words[index]?.text ?? "");
  if (!isOption(1) || !/^\w/.test(subcommand)) return [];
  const isSubcommand = wildcard(subcommand);
  for (let index = 2; index < words.length && (isOption(index - 1) || isOption(index - 2)); index++) {
    if (isSubcommand(words[index]?.text ?? "")) return [[...words.slice(0, 1), ...words.slice(index)]];
  }
  return [];
}

function candidatesOf(words: ShellWord[]): Candidate[] {
  // A `~` is compared as it is written.
  const unknown = words.findIndex(({ text, expands }) => expands && UNKNOWN_TEXT.test(text));
  const [path = "", ...args] = (unknown < 0 ? words : words.slice(0, unknown)).map(({ text }) => text);
  const program = nameOf(path);
  // macOS finds `RM` too.
  return [...new Set([path, program, program.toLowerCase()])].map((name) => ({
    text: [name, ...args].join(" ").replace(/\s+/g, " "),
    whole: unknown < 0,
  }));
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
