// How the tables in programs/ describe a program.
import type { Command } from "../shared/commands.js";
import type { Response } from "../shared/objections.js";

/**
 * A form is a subcommand with its flags, such as `stash drop|clear`. Commas part a rule's forms.
 *
 * - A word must be the next operand. `a|b` is either, and `*` is any text. Case doesn't count.
 * - `…` passes over any operands.
 * - `-f|--force` must be given, anywhere, and `--mode=hard` with that value.
 * - `!--cached` must not be given, and `!word` must be no operand.
 */
export type Row = readonly [id: string, forms: string, harm: string, safer: string, more?: More];

export interface More {
  decision?: Response;
  /** A condition that forms can't state, with its words for the reference page. */
  only?: readonly [words: string, holds: (call: Call) => boolean];
}

/** The form of a rule that takes any deleting verb which the program's other rules leave. */
export const ANY_DELETING = "delete, destroy, purge, …";

export interface Program {
  names: string;
  /** The flags that take a value. One that is left out is still understood, unless its value looks like a subcommand. */
  values?: string;
  /** The flags that make a run harmless, beside `--dry-run` and `--help`. */
  rehearses?: string;
  /** Long flags may have one dash, as in Go. The forms have two. */
  oneDash?: true;
  rules: readonly Row[];
}

export interface Topic {
  title: string;
  /** What settings may call all of these rules. */
  group: string;
  /** By default `ask`. */
  decision?: Response;
  programs: readonly Program[];
  /** Command lines of services, which need no more than a rule `NAME.delete` for any deleting verb. `a/b` are one program. */
  services?: string;
}

/** A command as its program reads it. */
export interface Call {
  command: Command;
  /** In lower case. */
  operands: string[];
  /** For each operand, whether it may be the value of the flag before it instead. */
  mayBeValue: boolean[];
  has(flag: string): boolean;
  values(flag: string): string[];
}
