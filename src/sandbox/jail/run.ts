import { relative } from "node:path";
import type { Event } from "../../event/event.js";
import { type ProgramOptions, type ProgramResult, runProgram } from "../../system/child-process.js";
import { plainLine } from "../../system/plain-text.js";
import { changedFiles } from "./changed-files.js";
import { type Commit, commitFile, commitMode, whyFailed } from "./commit-file.js";
import { MAX_ENTRIES } from "./folder-covers.js";
import type { Jailed } from "./index.js";
import { type Returned, Stage } from "./staging.js";
import { inTurn, noteWrites, onlyReads, type WaitAllowance } from "./turns.js";

/** `warnings` tell the user of each change that was not kept as the program made it. */
export type JailedResult = ProgramResult & { warnings: string[] };

const COMMIT_WAIT_MS = 5_000;
/** bubblewrap gives up if a neighbour is replaced just as it is mounted. */
const MAX_STARTS = 5;
/** The later starts do without overlays, which not every system can make. */
const STARTS_WITH_OVERLAYS = 2;
const MAX_SHOWN_LENGTH = 300;

/**
 * Runs a jailed program, on copies of any edited files, and commits what it changed. Its time starts with its turn.
 * `event` is what it was told, which may be one file of a patch.
 */
export function runJailed(
  options: ProgramOptions,
  jailed: Jailed,
  event: Event,
  wait: WaitAllowance,
): Promise<JailedResult> {
  const told = changedFiles(event, jailed.project).filter((file) => jailed.files.includes(file));
  const files = [...new Set([...told, ...jailed.files])];
  const run = (): Promise<JailedResult> => runOnCopies(options, { ...jailed, files }, told, 1);
  if (files.length === 0 || onlyReads(jailed.writesFile)) return run();
  return inTurn(jailed.lockFolder, jailed.files, { wait, signal: options.signal }, run);
}

async function runOnCopies(
  options: ProgramOptions,
  jailed: Jailed,
  told: string[],
  start: number,
): Promise<JailedResult> {
  const { optionsAt, programAt, project } = jailed;
  const shown = (path: string): string => plainLine(relative(project, path), MAX_SHOWN_LENGTH);
  const deadline = performance.now() + options.timeoutMs;
  const stage = new Stage(jailed, start <= STARTS_WITH_OVERLAYS);
  try {
    const args = options.args.toSpliced(programAt, 0, ...stage.wrapper).toSpliced(optionsAt, 0, ...stage.options);
    const ended = await runProgram({ ...options, args, descriptors: stage.descriptors });
    const warnings = stage.refused.map(({ path, why }) => `${shown(path)} was read-only to it, because ${why}.`);
    // Any other ending is a failure, of which the user hears anyway.
    if (ended.ending !== "exited") return { ...ended, warnings };
    if (stage.hasFailedToStart) {
      const again = { ...options, timeoutMs: Math.max(0, deadline - performance.now()) };
      if (start < MAX_STARTS) return await runOnCopies(again, jailed, told, start + 1);
      return { ...ended, warnings: [`Its jail could not be started (${plainLine(ended.stderr, MAX_SHOWN_LENGTH)}).`] };
    }
    if (jailed.files.length === 0) return { ...ended, warnings };

    const copies = stage.collect();
    noteWrites(jailed.writesFile, copies.length > 0);
    const stuck = stage.mounted.find(({ path }) => told.includes(path) && !copies.some((copy) => copy.path === path));
    // A refused write leaves no trace, and a hook may say nothing of it.
    if (stuck) {
      warnings.push(
        `It left ${shown(stuck.path)} as it was. If it meant to replace the file, as \`sed -i\` does, that was refused: in a ` +
          `folder of over ${MAX_ENTRIES} entries it needs bubblewrap 0.11, and a file system that allows overlays.`,
      );
    }
    for (const copy of copies) {
      const commit = await commitCopy(copy, ended.exitCode, jailed);
      if (commit.result !== "dropped" && "mode" in copy && keptMode(copy) !== copy.mode) {
        warnings.push(`It gave ${shown(copy.path)} more permission to read or write, which was not kept.`);
      }
      if (commit.result === "merged") {
        warnings.push(`${shown(copy.path)} changed while it ran, so the two changes were merged. Check the result.`);
      } else if (commit.result === "dropped") {
        const why = plainLine(commit.why, MAX_SHOWN_LENGTH);
        warnings.push(`Its change to ${shown(copy.path)} was not kept, because ${why}.`);
      }
    }
    return { ...ended, warnings };
  } finally {
    stage.close();
  }
}

async function commitCopy(copy: Returned, exitCode: number, { lockFolder }: Jailed): Promise<Commit> {
  // A shell adds a signal's number to 128. Other codes don't tell: a fixer exits with 1 over what it couldn't fix.
  if (exitCode > 128 && exitCode <= 192) return { result: "dropped", why: "it was killed, perhaps halfway" };
  if ("why" in copy) return { result: "dropped", why: copy.why };
  const wait = { leftMs: COMMIT_WAIT_MS };
  return inTurn(lockFolder, [`commit ${copy.path}`], { wait }, async (): Promise<Commit> => {
    const { path, staged, changed, stagedMode } = copy;
    const commit: Commit = changed.equals(staged) ? { result: "written" } : await commitFile(path, staged, changed);
    try {
      if (commit.result !== "dropped" && keptMode(copy) !== stagedMode) commitMode(path, stagedMode, keptMode(copy));
      return commit;
    } catch (error) {
      return { result: "dropped", why: `its mode could not be set: ${whyFailed(error)}` };
    }
  });
}

/** A hook may make a file executable, or take permissions away, but not open it to other users. */
function keptMode({ mode, stagedMode }: { mode: number; stagedMode: number }): number {
  return mode & (stagedMode | 0o111);
}
