import { exec as execOnHost } from "./host.js";
import type { Completion } from "./host-types.js";

export interface ExecOptions {
  stdin?: string;
  /** A folder in the workspace; by default its root. */
  cwd?: string;
}

export type ExecResult = Completion;

/** Runs a program, with no shell, and waits for it. Needs an `exec` grant. An exit code other than 0 is no error. */
export function exec(program: string, args: readonly string[] = [], { stdin, cwd }: ExecOptions = {}): ExecResult {
  return execOnHost({ program, args: [...args], stdin, cwd });
}
