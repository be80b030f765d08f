import { forEachEditedFile, payloadFor } from "../../agents/index.js";
import type { CommandHandler } from "../../config/hook.js";
import { MAX_HOOK_DEPTH } from "../../event/limits.js";
import type { RunResult } from "../../event/outcome.js";
import { attempt } from "../../system/errors.js";
import { DEPTH_VARIABLE, depthOf } from "../../system/hook-depth.js";
import { plainLine } from "../../system/plain-text.js";
import type { AdmittedHook } from "../../trust/admit.js";
import type { Call, Runner } from "../runner.js";
import { Clock, execute, type Job } from "./execute.js";
import { agentsWorktree, launchOf } from "./launch.js";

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
  const { project = "", folders } = call.surroundings;
  const tree = agentsWorktree(hook, call);
  const stays = tree && (await import("./worktree.js")).whyNotIn(tree, hook, project, folders.home);
  const job = await jobFor(hook, call, stays ? undefined : tree);
  if ("status" in job) return job;
  const clock = new Clock();
  const result = await (handler.async
    ? runInBackground(job, hook, call)
    : forEachEditedFile(dialect, call.received, (part) => execute(job, part, clock, call.signal)));
  if (!stays) return result;
  const { untold } = await import("../../sandbox/jail/notes.js");
  const told = untold([{ key: stays, text: stays }], hook.name, folders, call.received.event.session.id);
  return { ...result, warnings: [...(result.warnings ?? []), ...told] };
};

async function runInBackground(job: Job, hook: CommandHook, call: Call): Promise<RunResult> {
  const events: string[] = [];
  const noOpinion = await forEachEditedFile(hook.dialect, call.received, async (part) => {
    events.push(payloadFor(hook.dialect, part, hook.eventKey));
    return { status: "ok", verdict: { decision: "pass" } };
  });
  const { startInBackground } = await import("./background.js");
  return (await startInBackground(job, events, hook.name, call)) ?? noOpinion;
}

async function jobFor(hook: CommandHook, call: Call, worktree?: string): Promise<Job | RunResult> {
  const free = launchOf(hook, call, worktree);
  if ("status" in free) return free;
  const launch = hook.policy.jail ? await (await import("./jailed.js")).jailCommand(free, hook, call) : free;
  if ("unavailable" in launch) return { status: "skipped", detail: launch.unavailable };
  const { dialect, eventKey, timeoutMs, handler } = hook;
  return { launch, dialect, eventKey, timeoutMs, commandLine: [handler.command, ...(handler.args ?? [])].join(" ") };
}
