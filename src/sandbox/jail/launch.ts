// Starts a process as a hook's policy says. The jail's code is loaded only for a hook that needs it.
import type { Event } from "../../event/event.js";
import { type ProgramOptions, runProgram } from "../../system/child-process.js";
import type { HookCall } from "../hook-call.js";
import type { Launch, Unavailable } from "./index.js";
import type { JailedResult } from "./run.js";
import type { WaitAllowance } from "./turns.js";

/** A variable that names a folder in this one finds it made. It lies in the jail's home. */
export const JAILED_PLUGIN_DATA: string = "/.barbless/home/.cache/plugin-data";

/** Start the result with `runLaunch`, as it is: anything added to its `env` acts outside the jail. */
export async function confine(launch: Launch, call: HookCall): Promise<Launch | Unavailable> {
  const limits = call.policy.jail;
  return limits ? (await import("./index.js")).jail(launch, limits, call) : launch;
}

/** Runs a process, free or jailed. The time that it waits for its turn is taken from `wait`. */
export async function runLaunch(
  { jailed, ...launch }: Launch,
  settings: Omit<ProgramOptions, keyof Launch>,
  event: Event,
  wait: WaitAllowance,
): Promise<JailedResult | Unavailable> {
  const options = { ...launch, ...settings };
  if (!jailed) return { ...(await runProgram(options)), warnings: [], outsideMs: 0 };
  return (await import("./run.js")).runJailed(options, jailed, event, wait);
}
