import { forEachEditedFile, payloadFor } from "../../agents/index.js";
import type { CommandHandler } from "../../config/hook.js";
import { MAX_HOOK_DEPTH } from "../../event/limits.js";
import type { RunResult } from "../../event/outcome.js";
import { confine } from "../../sandbox/jail/launch.js";
import { attempt } from "../../system/errors.js";
import { DEPTH_VARIABLE, depthOf } from "../../system/hook-depth.js";
import { plainLine } from "../../system/plain-text.js";
import type { AdmittedHook } from "../../trust/admit.js";
import { privateFolderOf } from "../../trust/private-folder.js";
import { hookCallOf } from "../hook-call.js";
import type { Call, Runner } from "../runner.js";
import { Clock, execute, type Job } from "./execute.js";
import { launchOf } from "./launch.js";

export type CommandHook = AdmittedHook<CommandHandler>;

const TOO_DEEP: RunResult = {
  status: "limit",
  detail:
    `Hooks have started one another ${MAX_HOOK_DEPTH} deep, so the chain ends here. ` +
    `A hook that starts an agent should exit at once when ${DEPTH_VARIABLE} is above 1.`,
};

/** Runs a command hook as its own agent would: free, or in the jail. */
export const runCommand: Runner<CommandHandler> = async (hook, call) => {
  if (depthOf(call.env) >= MAX_HOOK_DEPTH) return TOO_DEEP;
  const { dialect, handler, statusMessage } = hook;
  // An embedder's display must not cost a verdict.
  if (statusMessage) attempt(() => call.surroundings.onProgress?.(plainLine(statusMessage, 200)));
  if (handler.async) return runInBackground(hook, call);

  const clock = new Clock();
  return forEachEditedFile(dialect, call.received, async (part) => {
    const job = await jobFor(hook, call);
    return "status" in job ? job : execute(job, part, clock, call.signal);
  });
};

async function runInBackground(hook: CommandHook, call: Call): Promise<RunResult> {
  const job = await jobFor(hook, call);
  if ("status" in job) return job;
  const events: string[] = [];
  const noOpinion = await forEachEditedFile(hook.dialect, call.received, async (part) => {
    events.push(payloadFor(hook.dialect, part));
    return { status: "ok", verdict: { decision: "pass" } };
  });
  const { startInBackground } = await import("./background.js");
  return (await startInBackground(job, events, hook.name, call)) ?? noOpinion;
}

async function jobFor(hook: CommandHook, call: Call): Promise<Job | RunResult> {
  const free = launchOf(hook, call);
  if ("status" in free) return free;
  const { project, folders } = call.surroundings;
  const launch = await confine(free, hookCallOf(hook, call, privateFolderOf(hook, project, folders)));
  if ("unavailable" in launch) return { status: "skipped", detail: launch.unavailable };
  const { dialect, timeoutMs, handler } = hook;
  return { launch, dialect, timeoutMs, commandLine: [handler.command, ...(handler.args ?? [])].join(" ") };
}
