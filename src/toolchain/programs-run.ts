import type { AnyNode } from "acorn";
import { filterFor } from "../../guest-sdk/runtime/node/filters.js";
import { parseLine } from "../../guest-sdk/runtime/node/shell-line.js";
import { exactGrant } from "../event/exec-grant.js";
import { type GitQuestion, readGitQuestion } from "../event/git-question.js";
import { nameOf, type Syntax, UNKNOWN } from "./syntax.js";

const STARTS = /^(exec|execFile|spawn)(Sync|Async)?$/;
/** The runtime does these itself. */
const BUILT_IN = /^(cd|true|false|:|echo)$/;

/** A script's questions to git, and the `exec` grants for its other programs. Options are written out, since a `*` never covers one. */
export function programsRun(syntax: Syntax): { grants: string[]; questions: GitQuestion[]; computesSome: boolean } {
  const commands: string[][] = [];
  for (const { callee, arguments: args } of syntax.calls) {
    const [, verb] = STARTS.exec(nameOf(callee)) ?? [];
    const program = syntax.spell(args[0]);
    // A regular expression has an `exec` too, and so has a database.
    const isOfOther =
      callee.type === "MemberExpression" && nameOf(callee) === "exec" && !isModule(syntax, callee.object);
    if (!verb || isOfOther) continue;
    if (verb === "exec") commands.push(...commandsIn(program));
    else commands.push([program, ...argumentsIn(syntax, args[1])]);
  }
  const named = commands.filter(([program]) => !program?.includes(UNKNOWN));
  const questionOf = ([program, ...args]: string[]) => (program === "git" ? readGitQuestion(args) : undefined);
  const grants = named.filter((words) => !questionOf(words)).map(grantFor);
  const questions = named.flatMap((words) => questionOf(words) ?? []);
  return { grants: [...new Set(grants)], questions, computesSome: named.length < commands.length };
}

function isModule(syntax: Syntax, object: AnyNode): boolean {
  const value = syntax.valueOf(object);
  const loaded = value.type === "CallExpression" ? syntax.spell(value.arguments[0]) : "";
  return `${nameOf(object)} ${loaded}`.includes("child_process");
}

function commandsIn(line: string): string[][] {
  const parsed = parseLine(line, () => UNKNOWN)?.map(({ words }) => words);
  if (parsed) return parsed.filter(([program = "", ...args]) => !BUILT_IN.test(program) && !filterFor(program, args));
  // A `*` in a shell's line would grant everything.
  return [line.includes(UNKNOWN) ? [UNKNOWN] : ["sh", "-c", line]];
}

function argumentsIn(syntax: Syntax, given?: AnyNode): string[] {
  const list = given && syntax.valueOf(given);
  if (!list || list.type === "ObjectExpression" || list.type.endsWith("FunctionExpression")) return [];
  return list.type === "ArrayExpression" ? list.elements.map((element) => syntax.spell(element)) : [UNKNOWN];
}

function grantFor(words: string[]): string {
  const patternOf = (word: string): string => {
    const parts = word.split(UNKNOWN);
    const kept = parts.length > 2 ? [parts[0], parts.at(-1)] : parts;
    return kept.map((part) => (part || parts.length === 1 ? exactGrant(part ?? "", []) : "")).join("*");
  };
  return words.map(patternOf).join(" ");
}
