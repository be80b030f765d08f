import type { Event } from "../../event/event.js";
import type { Launch } from "../../sandbox/jail/index.js";
import type { JailedResult } from "../../sandbox/jail/run.js";
import type { Patience } from "../../sandbox/jail/turns.js";
import { type ProgramOptions, runProgram } from "../../system/child-process.js";

/** How long a jailed hook waits, on one event, for others that may change the same files. */
export const MAX_WAIT_MS: number = 5_000;

/** Runs a process, free or jailed. The time that it waits for its turn is taken from `patience`. */
export async function runLaunch(
  { jailed, ...launch }: Launch,
  settings: Omit<ProgramOptions, keyof Launch>,
  event: Event,
  patience: Patience,
): Promise<JailedResult> {
  const options = { ...launch, ...settings };
  if (!jailed) return { ...(await runProgram(options)), warnings: [] };
  return (await import("../../sandbox/jail/run.js")).runJailed(options, jailed, event, patience);
}
