import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { isInside } from "../../../../patterns/paths.js";
import { MAX_GIT_OUTPUT_BYTES } from "../../../event/limits.js";
import { type ProgramResult, runProgram } from "../../../system/child-process.js";
import { plainLine } from "../../../system/plain-text.js";
import { MIB } from "../../../system/units.js";
import { HostError } from "../../host-error.js";
import { findOutside, isOf, searchPath } from "../programs.js";
import type { CapabilityScope } from "../scope.js";

const MAX_FILTER_SETTINGS = 200;

/** To see changes inside a submodule, git would run itself there, under that repository's config. */
export const SUBMODULES_SHALLOW: string = "--ignore-submodules=dirty";
/** For the commands that compare files. */
export const NO_PROGRAMS: string[] = ["--no-ext-diff", "--no-textconv", SUBMODULES_SHALLOW];

/** A folder that came as an archive brings its own .git/config, so each setting that names a program is overruled. */
const INERT = [
  "--no-pager",
  // Nothing is written, so no hook has cause to run.
  "--no-optional-locks",
  ...[
    ...["core.fsmonitor=", "core.hooksPath=/dev/null", "safe.bareRepository=explicit", "core.splitIndex=false"],
    ...["diff.submodule=short", "status.submoduleSummary=false", "log.showSignature=false", "core.disambiguate=none"],
    ...["gpg", "gpg.x509", "gpg.ssh"].map((section) => `${section}.program=/dev/null`),
  ].flatMap((line) => ["-c", line]),
];

/** Where git runs. Without a `root`, it finds no repository. */
interface Where {
  cwd: string;
  root?: string;
  env?: Record<string, string>;
  /** For a command that reads no file of the working tree. Git spells some paths otherwise once it is given the tree. */
  findsTree?: boolean;
}

/** Runs the user's git, and none of the repository's code. The output is in Latin-1, as bytes. */
export async function runGit(
  args: string[],
  { cwd, root, env: added, findsTree }: Where,
  { env, folders: user, guest, signal, project }: CapabilityScope,
): Promise<ProgramResult> {
  const top = root ?? cwd;
  const folders = searchPath(env).filter(
    (folder) => existsSync(folder) && !isOf(top, folder) && !isOf(project ?? top, folder),
  );
  const program = findOutside(project && isInside(project, top) ? project : top, folders, "git");
  if (!program) throw new HostError("failed", "It needs git, which is not on the PATH. Install git.");

  const result = await runProgram({
    program,
    // Else `core.worktree` could have git list another folder.
    args: [...INERT, ...(root && !findsTree ? [`--work-tree=${root}`] : []), ...args],
    cwd,
    env: {
      ...added,
      TZ: env.TZ,
      PATH: folders.join(delimiter),
      HOME: user.home,
      XDG_CONFIG_HOME: dirname(user.config),
      GIT_CEILING_DIRECTORIES: dirname(top),
      // A partial clone would fetch a missing object, through a command that its config names.
      GIT_NO_LAZY_FETCH: "1",
      GIT_ALLOW_PROTOCOL: "",
      EMPTY: "",
    },
    timeoutMs: guest.spec.timeoutMs,
    signal,
    maxOutputBytes: MAX_GIT_OUTPUT_BYTES,
    encoding: "latin1",
    endGroup: true,
  });
  if (result.cut) {
    throw new HostError("limit", `Git's answer is over ${MAX_GIT_OUTPUT_BYTES / MIB} MiB. Ignore generated files.`);
  }
  return result;
}

/** What git prints in the repository at `root`. Throws if it fails. */
export async function git(args: string[], root: string, scope: CapabilityScope): Promise<Buffer> {
  const result = await runGit(args, { cwd: root, root }, scope);
  // 1 is how git says "there is none".
  if (result.ending === "exited" && (result.exitCode === 0 || (result.exitCode === 1 && result.stderr === ""))) {
    return Buffer.from(result.stdout, "latin1");
  }
  const cause = result.ending === "unstarted" ? result.why : Buffer.from(result.stderr, "latin1").toString();
  throw new HostError("failed", `Git failed (${plainLine(cause, 300) || result.ending}).`);
}

/**
 * Options that turn off each filter, which git would run to compare a file with the index. The user's own go too:
 * git-lfs, for one, runs commands that the repository's config names.
 */
export async function filtersOff(root: string, scope: CapabilityScope): Promise<string[]> {
  const names = await git(["config", "-z", "--name-only", "--get-regexp", "^filter\\."], root, scope);
  const settings = new Set(recordsOf(names));
  // A name that can't be spelt in an argument would stay on.
  if (!isUtf8(names) || settings.size > MAX_FILTER_SETTINGS) {
    throw new HostError("failed", "The repository has filters that can't be turned off. Check its .git/config.");
  }
  // Unlike -c, this takes a name with "=" in it.
  return [...settings].map((setting) => `--config-env=${setting}=EMPTY`);
}

/** Splits the output of a command that was given `-z`. */
export function recordsOf(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}
