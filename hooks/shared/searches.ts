import { parseFlags, type ShellCommand } from "barbless/guest";
import type { Command } from "./commands.js";
import { baseName, wordsOf } from "./words.js";

/** What `find` or `fd` looks for. */
export interface Search {
  starts: string[];
  /** Globs, one of which each name that it finds must fit. With none, a name may be anything. */
  names: string[];
  /** It leaves some files out. */
  isNarrow: boolean;
  /** It finds only empty files and folders, or broken links. */
  findsNoData: boolean;
}

const NARROWS =
  /^-(?:i?name|i?path|i?regex|i?wholename|empty|newer\w*|[acm](?:time|min)|size|user|inum|samefile|xtype)$/;
const ACTS = /^-(?:delete|exec(?:dir)?|ok(?:dir)?|print[0f]?)$/;
const FD_VALUES =
  "-e -t -d -E -S -j -x -X --extension --type --max-depth --exclude --size --changed-before --changed-within";
/** They pass on some of the names that they are given. */
const SIFTS = /^(?:[ef]?grep|sort|uniq|head|tail|tee|tr)$/;
const MAX_STAGES = 8;

export function isSearch(program: string): boolean {
  return program === "find" || program === "gfind" || program === "fd" || program === "fdfind";
}

/** The search whose findings a command works on: under `-exec`, or further down a pipe. */
export function searchBehind(command: Command): Search | undefined {
  let source = command.finder ?? command.pipedFrom.at(-1);
  for (let stage = 0; source && SIFTS.test(source.program) && stage < MAX_STAGES; stage++)
    source = source.pipedFrom.at(-1);
  return source && isSearch(source.program) ? searchOf(source) : undefined;
}

/** Whether a word stands for the items of a list, as `{}` does. */
export function isItem(word: string, { via }: ShellCommand): boolean {
  const repeats = (program: string): boolean => program === "xargs" || program === "parallel" || isSearch(program);
  return /^(?:\{[\d./]*\}|\$\{?[\d@*]\}?)$/.test(word) && via.some(repeats);
}

const known = new WeakMap<ShellCommand, Search>();

export function searchOf(command: ShellCommand): Search {
  // Many commands may stand behind one long search.
  const search = known.get(command) ?? (command.program.startsWith("fd") ? ofFd : ofFind)(command.args);
  known.set(command, search);
  return search;
}

function ofFind(all: string[]): Search {
  const first = all.findIndex((arg) => !/^-(?:[HLPEXdsxf]+|O\d|-)$/.test(arg));
  const args = first < 0 ? [] : all.slice(first);
  const end = args.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = end < 0 ? args : args.slice(0, end);
  const branches = branchesOf(args.slice(starts.length)).map(testsOf);
  const names = branches.map((tests) =>
    tests.flatMap(([test, value]) => (/^-i?(?:name|path|wholename)$/.test(test) ? lastName(value) : [])),
  );
  return {
    starts: starts.length > 0 ? starts : ["."],
    names: names.every((some) => some.length > 0) ? names.flat() : [],
    isNarrow: branches.every((tests) => tests.length > 0),
    findsNoData: branches.every((tests) =>
      tests.some(([test, value]) => test === "-empty" || test + value === "-xtypel"),
    ),
  };
}

/** The alternatives around `-o` that lead to an action, each up to its action. */
function branchesOf(expression: string[]): string[][] {
  const branches = [{ words: [] as string[], acts: false }];
  let depth = 0;
  for (const word of expression) {
    const branch = branches.at(-1) as (typeof branches)[number];
    if (word === "(" || word === ")") depth += word === "(" ? 1 : -1;
    if (depth === 0 && (word === "-o" || word === "-or")) branches.push({ words: [], acts: false });
    else if (ACTS.test(word)) branch.acts = true;
    else if (!branch.acts) branch.words.push(word);
  }
  const acting = branches.filter(({ acts }) => acts);
  return (acting.length > 0 ? acting : branches).map(({ words }) => words);
}

/** Those that pick files, which a negated one hardly does. */
function testsOf(words: string[]): [test: string, value: string][] {
  const tests: [string, string][] = [];
  let negatedDepth = 0;
  for (const [index, word] of words.entries()) {
    const isNegated = negatedDepth > 0 || words[index - 1] === "!" || words[index - 1] === "-not";
    if (isNegated && (word === "(" || word === ")")) negatedDepth += word === "(" ? 1 : -1;
    const value = words[index + 1] ?? "";
    if (!isNegated && NARROWS.test(word) && value !== "*") tests.push([word, value]);
  }
  return tests;
}

function lastName(pattern: string): string {
  return baseName(pattern.replace(/\/\*$/, ""));
}

function ofFd(args: string[]): Search {
  const end = args.findIndex((arg) => /^(?:-[a-zA-Z]*[xX]|--exec(?:-batch)?)$/.test(arg));
  const flags = parseFlags(end < 0 ? args : args.slice(0, end), { withValue: wordsOf(FD_VALUES) });
  const [pattern = ".", ...starts] = flags.operands;
  const named = /^\.?\*?$/.test(pattern) ? [] : [pattern.replace(/[\\^$]/g, "")];
  const names = [...named, ...flags.values("-e", "--extension").map((extension) => `*.${extension}`)];
  const findsNoData = flags.values("-t", "--type").some((type) => type === "e" || type === "empty");
  return { starts: starts.length > 0 ? starts : ["."], names, isNarrow: names.length > 0 || findsNoData, findsNoData };
}
