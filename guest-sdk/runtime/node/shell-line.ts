// A grant names a program and its arguments, not a shell. So the simple command lines that scripts pass to `exec` are
// taken apart here.
import { Effort } from "../../../patterns/shell/effort.js";
import { readSyntax } from "../../../patterns/shell/read-syntax.js";
import type { Piece, Word } from "../../../patterns/shell/syntax.js";

export interface PlainCommand {
  words: string[];
  /** Where stdout and stderr go: to one of the two, or nowhere. */
  targets: { 1: 1 | 2 | undefined; 2: 1 | 2 | undefined };
  /** What joins it to the next. */
  joint: string;
}

type Variables = (name: string) => string | undefined;

const JOINT = /^[ \t]*(&&|\|\||[|;\n]|$)[ \t]*$/;
const REDIRECT = /^([12&]?)>(\/dev\/null|&[12])$/;
const NEEDS_SHELL = /^(?:command|type|export|set|source|\.|exec|exit|eval)$/;

/** `undefined` for a line that needs a real shell: globs, substitutions, redirection to files and the like. */
export function parseLine(line: string, variables: Variables): PlainCommand[] | undefined {
  const script = readSyntax(line.trim(), Effort.inProportionTo(line));
  if (!script || script.problem || script.joints[0]) return undefined;
  const commands: PlainCommand[] = [];
  for (const [index, { assignments, words: written, redirects }] of script.commands.entries()) {
    const joint = JOINT.exec(script.joints[index + 1] ?? "")?.[1];
    const words = written.map((word) => valueOfWord(word, variables));
    if (joint === undefined || assignments.length > 0 || !words.every((word) => word !== undefined)) return undefined;
    if (words[0] === undefined || NEEDS_SHELL.test(words[0])) return undefined;
    const targets: PlainCommand["targets"] = { 1: 1, 2: 2 };
    for (const { descriptor = "", operator, target } of redirects) {
      const [, from, to] = REDIRECT.exec(descriptor + operator + target.text) ?? [];
      if (!to || (to[0] === "&") !== (operator === ">&")) return undefined;
      const sink = to === "/dev/null" ? undefined : targets[to === "&1" ? 1 : 2];
      if (from !== "2") targets[1] = sink;
      if (from === "2" || from === "&") targets[2] = sink;
    }
    commands.push({ words, targets, joint: joint || ";" });
  }
  return commands;
}

function valueOfWord(word: Word, variables: Variables, isQuoted: boolean = false): string | undefined {
  const valueOfPiece = (piece: Piece, index: number): string | undefined => {
    if (typeof piece === "string") return piece;
    const { kind, text, inside = [] } = piece;
    if (kind === "quoted") return valueOfWord(inside, variables, true);
    if (kind === "bare") return /[*?[]/.test(text) || (index === 0 && text[0] === "~") ? undefined : text;
    if (kind !== "expansion") return text;
    const name = /^\$\{?([A-Za-z_]\w*)\}?$/.exec(text)?.[1];
    const value = name && (variables(name) ?? "");
    return isQuoted || !/^$|[\s*?[]/.test(value ?? "") ? value : undefined;
  };
  const values = word.map(valueOfPiece);
  return values.includes(undefined) ? undefined : values.join("");
}
