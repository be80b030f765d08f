import type { Hook, Scope } from "../config/hook.js";
import type { Received } from "../event/event.js";
import type { Outcome, RunResult } from "../event/outcome.js";
import type { UserFolders } from "../system/user-folders.js";

/** What is remembered from one event of a session to the next. */
export class Sessions {
  constructor(readonly folders: UserFolders) {}

  /** Sees every event before its hooks run. Of the hooks that match, keeps those in scope and not used up. */
  enter<H extends Hook>(_received: Received, matching: readonly H[], _all: readonly Hook[]): readonly H[] {
    return matching;
  }

  /** Sees every event after its hooks ran, and may amend the outcome. */
  leave(_received: Received, _ran: readonly { hook: Hook; result: RunResult }[], _outcome: Outcome): void {}

  /** Makes a scope's hooks active, in one session or in all, until the result is called. */
  openScope(_scope: Scope, _sessionId?: string): () => void {
    return () => {};
  }
}
