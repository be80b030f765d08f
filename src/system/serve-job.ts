import { messageOf } from "./errors.js";

/** In a child of `runInChild`: does the one job that the parent sends. The parent ends the process. */
export function serveJob<Job, Answer>(work: (job: Job) => Promise<Answer>): void {
  // The group is the child's own, and holds esbuild's process too.
  process.on("disconnect", () => process.kill(-process.pid, "SIGKILL"));
  process.once("message", (job: Job) =>
    work(job).then(
      (answer) => process.send?.({ answer }),
      (error) => process.send?.({ failure: messageOf(error) }),
    ),
  );
}
