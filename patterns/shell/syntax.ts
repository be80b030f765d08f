// Shell as it is written, for those who work out a word's value themselves. `parseShell` gives only text.
import type { ShellRedirect, ShellWord } from "./types.js";

export interface Part extends ShellWord {
  /** `bare` is text outside quotes, and `quoted` a pair of double quotes. With no kind, it is just its text. */
  kind?: "bare" | "quoted" | "expansion";
  /** What stands in `"…"` or `${…}`. */
  inside?: Part[];
  /** What stands in `$(…)` or backquotes. */
  script?: Script;
}

/** An unquoted brace or comma is a piece of its own, and the only kind that is a string. */
export type Piece = Part | "{" | "," | "}";
export type Word = Piece[];

export interface Assignment {
  kind: "assignment";
  name: string;
  /** Absent for an array and for a loop's variable. */
  value?: Word;
}

export interface SimpleCommand {
  kind: "command";
  assignments: Assignment[];
  words: Word[];
  redirects: (ShellRedirect & { word: Word })[];
}

export interface Script {
  /** Without those in substitutions. */
  commands: SimpleCommand[];
  /** The text before each command, and after the last: operators, keywords and comments. */
  joints: string[];
}

export interface Syntax {
  /** Every command, assignment and expansion, at any depth. Each comes after those inside it. */
  nodes: (SimpleCommand | Assignment | Part)[];
  /** The first syntax error. Reading goes on after it. */
  problem?: string;
}
