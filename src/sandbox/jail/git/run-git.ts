import { runProgram } from "../../../system/child-process.js";
import { plainLine } from "../../../system/plain-text.js";
import { MIB } from "../../../system/units.js";
import type { Environment } from "../../../system/user-folders.js";
import { findOutside, searchPath } from "../../capabilities/programs.js";

const TIMEOUT_MS = 10 * 60_000;
const MAX_OUTPUT_BYTES = 256 * MIB;

/** Runs git with lines for its input, and gives its output. Both are latin1, which keeps every byte of a name. */
export type Git = (args: string[], input?: string[], env?: Environment) => Promise<string>;

/** A git that is not the project's own. */
export function findGit(project: string): string | undefined {
  return findOutside(project, [...searchPath({}), ...searchPath(process.env)], "git");
}

/** `env` must lead git to a folder of Barbless's making, since a repository's own config can name programs to run. */
export function gitWith(program: string, base: Environment): Git {
  return async (args, input = [], env = {}) => {
    const end = args.includes("-z") ? "\0" : "\n";
    const result = await runProgram({
      program,
      args: ["-c", "core.hooksPath=/dev/null", "-c", "pack.writeReverseIndex=false", ...args],
      cwd: "/",
      env: { GIT_CONFIG_NOSYSTEM: "1", GIT_NO_REPLACE_OBJECTS: "1", GIT_ALLOW_PROTOCOL: "", ...base, ...env },
      stdin: Buffer.from(input.map((line) => line + end).join(""), "latin1"),
      timeoutMs: TIMEOUT_MS,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      encoding: "latin1",
    });
    if (result.ending === "exited" && result.exitCode === 0 && !result.cut) return result.stdout;
    throw new Error(`git ${args[0]} failed (${plainLine(result.stderr, 200) || result.ending})`);
  };
}

export function linesOf(output: string, end: string = "\n"): string[] {
  return output.split(end).slice(0, -1);
}

/** In C's quotes, as git reads them in its config, and in a list of folders that it would else split at colons. */
export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
