import type { RunResult } from "../../event/outcome.js";
import { messageOf } from "../../system/errors.js";
import { startApart } from "../../system/start-apart.js";
import type { UserFolders } from "../../system/user-folders.js";
import type { Call } from "../runner.js";
import type { Job } from "./execute.js";

export interface BackgroundOrder {
  job: Job;
  /** The hook's input for each of its runs. */
  events: string[];
  hookName: string;
  sessionId: string;
  folders: UserFolders;
}

/** An async hook may expect no timeout at all. A process that nobody watches still needs an end. */
const MIN_TIMEOUT_MS = 600_000;

/**
 * Hands an async hook to a process of its own, which outlives a one-shot dispatch or a server that leaves, and keeps
 * the hook's output for the session's next event. Resolves to a result only if that fails.
 */
export async function startInBackground(
  job: Job,
  events: string[],
  hookName: string,
  { received, surroundings }: Call,
): Promise<RunResult | undefined> {
  const order: BackgroundOrder = {
    job: { ...job, timeoutMs: Math.max(job.timeoutMs, MIN_TIMEOUT_MS) },
    events,
    hookName,
    sessionId: received.event.session.id,
    folders: surroundings.folders,
  };
  try {
    await startApart("background-hook", order);
    return undefined;
  } catch (error) {
    return { status: "failed", detail: `It could not be started in the background: ${messageOf(error)}.` };
  }
}
