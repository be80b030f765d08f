import { inQuotes } from "../../patterns/shell/escapes.js";

const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const PIECE = /"([^"]*)"|'([^']*)'|(.)/gs;

/** A word of a grant, split at each `*` that is not in quotes. */
type Word = string[];

/**
 * Matches a program and its arguments against a grant such as `prettier --write *`. The result lists the text that
 * wildcards stand for, which the caller must still check; `undefined` if the grant doesn't match.
 *
 * A grant is not shell: only spaces, quotes and `*` mean anything in it.
 * A plain word matches itself. A word with one `*` matches one argument. A lone `*` at the end matches any number.
 */
export function matchGrant(grant: string, program: string, args: readonly string[]): string[] | undefined {
  const [name, ...words] = (grant.match(WORD) ?? []).map(readWord);
  if (name?.length !== 1 || name[0] !== program) return undefined;
  const isOpen = words.at(-1)?.length === 2 && words.at(-1)?.join("") === "";
  const fixed = isOpen ? words.slice(0, -1) : words;
  if (args.length < fixed.length || (!isOpen && args.length > fixed.length)) return undefined;

  const operands: string[] = [];
  for (const [index, word] of fixed.entries()) {
    const found = matchWord(word, args[index] as string);
    if (!found) return undefined;
    operands.push(...found);
  }
  return [...operands, ...args.slice(fixed.length)];
}

/** The grant that matches just this invocation. */
export function exactGrant(program: string, args: readonly string[]): string {
  return [program, ...args].map((word) => (/^[^\s"'*]+$/.test(word) ? word : inQuotes(word))).join(" ");
}

function matchWord([before = "", after, ...more]: Word, arg: string): string[] | undefined {
  if (after === undefined) return arg === before ? [] : undefined;
  const fits = arg.length >= before.length + after.length && arg.startsWith(before) && arg.endsWith(after);
  if (!fits || more.length > 0) return undefined;
  // In `--file=src/*` the operand is the option's value. In `src/*.ts` it is the whole path.
  const option = /^(?:[\w.-]+=|--[\w-]*$|-\w?)/.exec(before)?.[0] ?? "";
  return [arg.slice(option.length)];
}

function readWord(text: string): Word {
  const parts = [""];
  for (const [, doubleQuoted, singleQuoted, bare] of text.matchAll(PIECE)) {
    if (bare === "*") parts.push("");
    else parts[parts.length - 1] += doubleQuoted ?? singleQuoted ?? bare ?? "";
  }
  return parts;
}
