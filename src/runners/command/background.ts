import { spawn } from "node:child_process";
import { once } from "node:events";
import { finished } from "node:stream/promises";
import type { RunResult } from "../../event/outcome.js";
import { messageOf } from "../../system/errors.js";
import { packageFile } from "../../system/package-files.js";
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
    const child = spawn(process.execPath, [packageFile("dist/background-hook.js")], {
      cwd: "/",
      // An embedder's executable may be Electron.
      env: { TMPDIR: process.env.TMPDIR, ELECTRON_RUN_AS_NODE: "1" },
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    await once(child, "spawn");
    child.unref();
    await finished(child.stdin.end(JSON.stringify(order)), { readable: false });
    return undefined;
  } catch (error) {
    return { status: "failed", detail: `It could not be started in the background: ${messageOf(error)}.` };
  }
}
