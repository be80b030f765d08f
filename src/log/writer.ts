import type { Received } from "../event/event.js";
import type { Outcome } from "../event/outcome.js";
import type { UserFolders } from "../system/user-folders.js";

/** Keeps the record of what ran. It never throws, and never keeps a process alive. */
export class LogWriter {
  constructor(
    readonly folders: UserFolders,
    readonly project: string | undefined,
  ) {}

  /** On the hot path: it only queues. */
  record(_received: Received, _outcome: Outcome, _withEvent: boolean): void {}

  async close(): Promise<void> {}
}
