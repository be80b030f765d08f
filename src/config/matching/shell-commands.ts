import { basename } from "node:path";
import type { SyntaxNode, Word as WordNode } from "unbash";
import { unbash } from "./on-demand.js";

/** A word without its quotes. */
export interface Word {
  text: string;
  /** The shell expands it, so its value is not known. */
  expands?: boolean;
}

/** Parsing holds up the dispatcher. */
const MAX_PARSED_LENGTH = 32 * 1024;
const MAX_PARSING_COST = 256 * 1024;
const MAX_NESTING = 4;
/** How far into a wrapper's arguments its command may start. */
const MAX_WRAPPER_WORDS = 8;

const WRAPPERS = /^(sudo|doas|env|exec|command|builtin|time|timeout|nice|nohup|stdbuf|xargs)$/;
const PLAIN_WORD = /(?:[\w./:=@,+%-]|'[^']*'|"[^"$`\\]*")+/g;
const RESERVED = /^(time|coproc|function|if|then|else|elif|fi|for|while|until|do|done|case|esac|select)$/;

/**
 * Every simple command that a shell line may run, in lists, pipes and substitutions too, without the assignments
 * before it. `undefined` if the line can't be read with certainty.
 */
export function shellCommands(line: string, depth: number = 0): Word[][] | undefined {
  if (!isParsable(line) || depth > MAX_NESTING) return undefined;
  const direct = plainCommand(line) ?? parsedCommands(line);
  if (!direct) return undefined;
  const all = direct.map((words) => commandsRunBy(words, depth));
  return all.every((commands) => commands !== undefined) ? all.flat() : undefined;
}

/** A command, and those that it runs in turn: after a wrapper such as `sudo`, or as the text of `sh -c` or `eval`. */
export function commandsRunBy(words: Word[], depth: number = 0): Word[][] | undefined {
  const starts = WRAPPERS.test(basename(words[0]?.text ?? "")) ? Math.min(words.length, MAX_WRAPPER_WORDS) : 1;
  const commands: Word[][] = [];
  for (let start = 0; start < starts; start++) {
    const command = words.slice(start);
    // A wrapper's own argument, such as the `$LIMIT` of `timeout`, may be the command too.
    commands.push(command);
    const script = scriptOf(command);
    if (!script) continue;
    const inner = shellCommands(script.map(({ text }) => text).join(" "), depth + 1);
    return inner && commands.concat(inner);
  }
  return commands;
}

function isParsable(line: string): boolean {
  return line.length <= MAX_PARSED_LENGTH && parsingCost(line) <= MAX_PARSING_COST;
}

/** At most how many characters the parser reads: the text of a substitution is read again at each depth. */
export function parsingCost(line: string): number {
  return line.length * (1 + (line.match(/[$<>(@!?*+]\(|\$[{[]/g)?.length ?? 0));
}

/** Whether a word stays as it is written. */
function isLiteral({ parts = [] }: Pick<WordNode, "parts">): boolean {
  return parts.every((part) =>
    part.type === "DoubleQuoted" ? isLiteral(part) : /^(Literal|SingleQuoted|AnsiCQuoted)$/.test(part.type),
  );
}

function scriptOf([program, ...args]: Word[]): Word[] | undefined {
  if (program?.text === "eval") return args;
  if (!/^(ba|z|da|k)?sh$/.test(basename(program?.text ?? ""))) return undefined;
  const flag = args.findIndex(({ text }) => /^-[a-z]{0,8}c[a-z]{0,8}$/.test(text));
  return flag < 0 ? undefined : args.slice(flag + 1, flag + 2);
}

/** Most lines are one command of plain or quoted words, and need no parser. */
function plainCommand(line: string): Word[][] | undefined {
  if (line.length > 4096 || /[^ ]/.test(line.replace(PLAIN_WORD, ""))) return undefined;
  const written = line.match(PLAIN_WORD) ?? [];
  const start = written.findIndex((word) => !/^[A-Za-z_]\w*\+?=/.test(word));
  if (start < 0) return [];
  if (RESERVED.test(written[start] as string)) return undefined;
  return [written.slice(start).map((word) => ({ text: word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2") }))];
}

function parsedCommands(line: string): Word[][] | undefined {
  const { parse, forEachChild } = unbash();
  const commands: Word[][] = [];
  let certain = true;
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Script" && node.errors?.length) certain = false;
    if (node.type === "Command" && node.name) {
      commands.push(
        [node.name, ...node.args].map((word) =>
          word.type === "Word" ? { text: word.value, expands: !isLiteral(word) } : { text: word.text, expands: true },
        ),
      );
    }
    forEachChild(node, visit);
  };
  try {
    visit(parse(line));
  } catch {
    return undefined;
  }
  return certain ? commands : undefined;
}
