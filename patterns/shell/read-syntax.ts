import { type Effort, OverLimit } from "./effort.js";
import { ScriptReader, topScope } from "./script-reader.js";
import type { Part, Script, SimpleCommand, Syntax, Word } from "./syntax.js";

/** `undefined` for a text that is too long or too deep to be read whole with this effort. */
export function readSyntax(text: string, effort: Effort): (Script & Syntax) | undefined {
  const syntax: Syntax = { nodes: [] };
  try {
    return Object.assign(syntax, new ScriptReader(text, topScope(), [], effort, syntax).read());
  } catch (error) {
    if (error instanceof OverLimit) return undefined;
    throw error;
  }
}

/** The commands of a script that is only `a && b; c`; `undefined` if there is more to it. */
export function sequenceOf({ commands, joints }: Script): SimpleCommand[] | undefined {
  return joints.every((joint) => joint.replace(/#.*|&&|\\\n|[;\s]/g, "") === "") ? commands : undefined;
}

/** Whether a word has a glob or a brace expansion. */
export function isPattern(word: Word): boolean {
  const bare = word.map((piece) => (typeof piece === "string" ? piece : piece.kind === "bare" ? piece.text : "x"));
  const text = bare.join("");
  const between = (opener: string, closer: string): string =>
    text.includes(opener) ? text.slice(text.indexOf(opener) + 1, Math.max(0, text.lastIndexOf(closer))) : "";
  return /[*?]/.test(text) || between("[", "]") !== "" || /,|\.\./.test(between("{", "}"));
}

export interface Variable {
  name: string;
  /** The `#` of `${#NAME}` or the `!` of `${!NAME}`. */
  prefix?: string;
  /** Such as the `:-` of `${NAME:-word}`. */
  operator?: string;
  operand: Part[];
}

/** The variable that a part expands. An array's index is passed over. */
export function variableOf({ kind, text, inside }: Part): Variable | undefined {
  const [head, prefix, name] = (kind === "expansion" && /^\$(?:\{([!#])?)?(\w+)/.exec(text)) || [];
  if (!head || !name) return undefined;
  const rest = withoutIndex(inside ? withoutStart(inside, head.length - 2) : []);
  const operator = rest[0] && (/^(?::?[-=+?]|%%?)/.exec(rest[0].text)?.[0] ?? rest[0].text);
  return { name, prefix, operator, operand: withoutStart(rest, operator?.length ?? 0) };
}

function withoutIndex(parts: Part[]): Part[] {
  if (parts[0]?.text !== "[") return parts;
  let open = 0;
  for (const [index, { text }] of parts.entries()) {
    if (text === "[") open++;
    else if (text === "]" && --open === 0) return parts.slice(index + 1);
  }
  return parts;
}

function withoutStart([first, ...rest]: Part[], length: number): Part[] {
  return first && first.text.length > length ? [{ ...first, text: first.text.slice(length) }, ...rest] : rest;
}
