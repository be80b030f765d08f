import { relative } from "node:path";
import type { Event } from "../event/event.js";
import { type ProgramOptions, type ProgramResult, runProgram } from "../system/child-process.js";
import { plainLine } from "../system/plain-text.js";
import { changedFiles } from "./changed-files.js";
import { type Commit, commitFile } from "./commit-file.js";
import type { Edits } from "./index.js";
import { MAX_NEIGHBOURS, type Returned, Stage } from "./staging.js";
import { inTurn, noteHabit, onlyReads, type Patience } from "./turns.js";

/** `warnings` tell the user of each change that was not kept as the program made it. */
export type EditingResult = ProgramResult & { warnings: string[] };

const COMMIT_PATIENCE_MS = 5_000;
/** bubblewrap gives up if a neighbour is replaced just as it is mounted. */
const MAX_STARTS = 5;
const MAX_SHOWN_LENGTH = 300;

/**
 * Runs a jailed program on copies of the edited files, and commits what it changed. Its time starts with its turn.
 * `event` is what it was told, which may be one file of a patch.
 */
export function runEditing(
  options: ProgramOptions,
  edits: Edits,
  event: Event,
  patience: Patience,
): Promise<EditingResult> {
  const told = changedFiles(event, edits.project).filter((file) => edits.files.includes(file));
  const files = [...new Set([...told, ...edits.files])];
  const run = (): Promise<EditingResult> => runOnCopies(options, { ...edits, files }, MAX_STARTS);
  if (onlyReads(edits.habitFile)) return run();
  return inTurn(edits.lockFolder, edits.files, { patience, signal: options.signal }, run);
}

async function runOnCopies(options: ProgramOptions, edits: Edits, startsLeft: number): Promise<EditingResult> {
  const { optionsAt, programAt, project } = edits;
  const shown = (path: string): string => plainLine(relative(project, path), MAX_SHOWN_LENGTH);
  const deadline = performance.now() + options.timeoutMs;
  const stage = new Stage(edits.files);
  try {
    const args = options.args.toSpliced(programAt, 0, ...stage.wrapper).toSpliced(optionsAt, 0, ...stage.options);
    const ended = await runProgram({ ...options, args, descriptors: stage.descriptors });
    const warnings = stage.refused.map(({ path, why }) => `${shown(path)} was read-only to it, because ${why}.`);
    // Any other ending is a failure, of which the user hears anyway.
    if (ended.ending !== "exited") return { ...ended, warnings };
    if (stage.hasFailedToStart) {
      const again = { ...options, timeoutMs: Math.max(0, deadline - performance.now()) };
      return startsLeft > 1 ? await runOnCopies(again, edits, startsLeft - 1) : { ...ended, warnings };
    }

    const copies = stage.collect();
    noteHabit(edits.habitFile, copies.length > 0);
    const stuck = stage.mounted.find(({ path }) => !copies.some((copy) => copy.path === path));
    if (stuck && /read-only file system|resource busy/i.test(ended.stderr)) {
      warnings.push(
        `One of its writes was refused, and it did not change ${shown(stuck.path)}. In a folder of over ${MAX_NEIGHBOURS} ` +
          "entries, the jail lets a file be changed only in place, and only until someone else replaces it.",
      );
    }
    for (const copy of copies) {
      const commit = await commitCopy(copy, ended.exitCode, edits);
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

async function commitCopy(copy: Returned, exitCode: number, { lockFolder }: Edits): Promise<Commit> {
  // A shell adds a signal's number to 128. Other codes don't tell: a fixer exits with 1 over what it couldn't fix.
  if (exitCode > 128 && exitCode <= 192) return { result: "dropped", why: "it was killed, perhaps halfway" };
  if ("why" in copy) return { result: "dropped", why: copy.why };
  const patience = { leftMs: COMMIT_PATIENCE_MS };
  return inTurn(lockFolder, [`commit ${copy.path}`], { patience }, () =>
    commitFile(copy.path, copy.staged, copy.changed),
  );
}
