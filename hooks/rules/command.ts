import type { ShellCommand } from "barbless/guest";
import { fitsWildcard } from "../../patterns/wildcard.js";
import type { Allowance } from "../shared/allowance.js";
import { asGit } from "../shared/git-command.js";
import { baseName } from "../shared/words.js";

const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;

/** Their first operand says what they do, so `npm view publish` is no `npm publish`. In `make a b`, each one does. */
const HAS_SUBCOMMANDS =
  /^(?:git|gh|glab|hg|svn|jj|npm|bun|deno|cargo|go|pip3?|uv|poetry|gem|bundle|composer|dotnet|docker|podman|kubectl|oc|helm|terraform|tofu|pulumi|aws|az|apt|apt-get|brew|dnf|systemctl)$/;
/** One dash starts a whole word here, as in `find -delete`. Elsewhere it does so before five letters or more. */
const HAS_WORD_FLAGS = /^(?:find|go|java|terraform|tofu|openssl|ffmpeg|xcodebuild)$/;

export function isCommandPattern(pattern: string): boolean {
  const bare = pattern.replace(QUOTED, "x");
  return !/["'|;&<>()`$\n]|\{[^}]*,|^!?\s*(?:\w+=|-|$)/.test(bare);
}

/** A pattern is a program, operands in their order, and flags that may stand anywhere. */
export function fitsCommand(
  pattern: string,
  command: ShellCommand,
  isException: boolean,
  allowance: Allowance,
): boolean {
  const { name, wanted } = wordsOf(pattern);
  const program = command.program.slice(0, 255).toLowerCase();
  allowance.spendOnMatching(1);
  if (program === "" || !fitsWildcard(name, program)) return false;
  allowance.spendOnMatching(wanted.length * (command.args.length + command.args.join("").length / 32));

  const end = command.args.indexOf("--");
  const args = end < 0 ? command.args : command.args.slice(0, end);
  const operands: string[] = [];
  for (let at = 0; at < wanted.length; at++) {
    const word = wanted[at] as string;
    if (word === "--") continue;
    if (!isFlag(word)) {
      operands.push(word);
      continue;
    }
    const [flag = "", value] = word.split(/=(.*)/s);
    const values = valuesOf(flag, args, HAS_WORD_FLAGS.test(program), isException);
    const fitsOne = (text: string): boolean => values.some((each) => fitsWildcard(text, each));
    if (value === undefined ? values.length === 0 : !fitsOne(value)) return false;
    // In `-n prod`, the word may be the flag's value, or an operand.
    const next = wanted[at + 1];
    if (value === undefined && next !== undefined && !isFlag(next) && fitsOne(next)) at++;
  }
  return hasOperands(operands, command, HAS_SUBCOMMANDS.test(program) && !isFlag(wanted[0] ?? ""));
}

const patterns = new Map<string, { name: string; wanted: string[] }>();

function wordsOf(pattern: string): { name: string; wanted: string[] } {
  const known = patterns.get(pattern);
  if (known) return known;
  const [path = "", ...wanted] = (pattern.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2"));
  // `git push *` is how agents' own rules spell any arguments, or none.
  if (wanted.at(-1) === "*" && pattern.trim().endsWith("*") && wanted.length > 1) wanted.pop();
  const words = { name: baseName(path).toLowerCase(), wanted };
  patterns.set(pattern, words);
  return words;
}

function isFlag(word: string): boolean {
  return word.length > 1 && word[0] === "-";
}

/** For each time that a flag is given, what may be its value. */
function valuesOf(flag: string, args: string[], hasWordFlags: boolean, isException: boolean): string[] {
  const isWord = flag[1] === "-" || flag.length > 5 || hasWordFlags || flag.includes("*");
  if (!isWord && flag.length > 2) {
    const each = [...flag.slice(1)].map((letter) => valuesOf(`-${letter}`, args, false, isException));
    return each.every(({ length }) => length > 0) ? (each.at(-1) as string[]) : [];
  }
  return args.flatMap((arg, index) => {
    if (!isFlag(arg)) return [];
    const next = args[index + 1] ?? "";
    if (!isWord) {
      // The letter may be a part of another flag's value, which must not excuse a command.
      const at = (isException && arg.length > 4 ? arg.slice(0, 2) : (/^-[A-Za-z\d]+/.exec(arg)?.[0] ?? "")).indexOf(
        flag[1] as string,
      );
      return at < 0 ? [] : [arg.slice(at + 1).replace(/^=/, "") || next];
    }
    const equals = arg.indexOf("=");
    const [given, value] = equals < 0 ? [arg, undefined] : [arg.slice(0, equals), arg.slice(equals + 1)];
    // `--forc` is `--force`, but `--force` is not `--force-with-lease`.
    const isShortened = !isException && given.length > 3 && flag.startsWith(given) && flag[given.length] !== "-";
    const isSame = fitsWildcard(flag, given) || (flag[1] !== "-" && given === `-${flag}`);
    return (isSame || isShortened) && value !== "false" ? [value ?? next] : [];
  });
}

function hasOperands(wanted: string[], command: ShellCommand, startsWithSubcommand: boolean): boolean {
  const git = asGit(command);
  const args = git ? [git.subcommand, ...git.args] : command.args;
  let next = 0;
  for (let at = 0; at < args.length && next < wanted.length; at++) {
    const arg = args[at] as string;
    const pattern = wanted[next] as string;
    if (fitsWildcard(pattern.replace(/^\.\//, ""), arg.replace(/^\.\//, "")) || pattern === `${arg}:*`) next++;
    else if (next === 0 && startsWithSubcommand && /^[a-z][\w-]*$/.test(pattern) && !/^[-+]/.test(arg)) {
      // A word behind a flag may be its value.
      if (!/^-[^=]+$/.test(args[at - 1] ?? "")) return false;
    }
  }
  return next === wanted.length;
}
