import { type Hook, isAsync, type Source } from "../config/hook.js";
import type { Place } from "../config/place.js";
import { createSelector } from "../config/select.js";
import type { Received } from "../event/event.js";
import type { Outcome } from "../event/outcome.js";
import type { FileStamps } from "../system/file-stamps.js";
import type { AdmittedHook } from "../trust/admit.js";
import { loadHooks } from "./load-hooks.js";
import { Sessions } from "./sessions/index.js";
import { invokedSkill } from "./sessions/scopes.js";

/** What the calling agent does by itself, and Barbless therefore must not. */
export interface LeftToAgent {
  /** The configs that the agent reads. */
  sources: readonly Source[];
  runs(hook: Hook, all: readonly Hook[]): boolean;
}

interface Loaded {
  hooks: AdmittedHook[];
  select: (received: Received) => readonly AdmittedHook[];
  stamps: FileStamps;
}

/** The guards that the agent runs by itself. They are read only when a rewrite needs them, or a scope opens. */
export class AgentsGuards {
  readonly #place: Place;
  readonly #left: LeftToAgent;
  readonly #sessions: Sessions;
  #loaded?: Loaded;

  constructor(place: Place, left: LeftToAgent) {
    this.#place = place;
    this.#left = left;
    this.#sessions = new Sessions(place.folders);
  }

  async dueOn(received: Received): Promise<readonly AdmittedHook[]> {
    const { hooks, select } = await this.#load();
    return this.#sessions.enter(received, select(received), hooks);
  }

  /** Notes the skill or the sub-agent that an event starts. For any other event there is nothing to wait for. */
  follow(received: Received, outcome: Outcome): Promise<void> | undefined {
    if (received.event.kind !== "subagentStart" && invokedSkill(received) === undefined) return undefined;
    return this.dueOn(received).then(() => this.#sessions.leave(received, [], outcome));
  }

  async #load(): Promise<Loaded> {
    if (this.#loaded && !this.#loaded.stamps.changed()) return this.#loaded;
    const { hooks: all, stamps } = await loadHooks(this.#place, { sources: this.#left.sources });
    // Only the agent knows whether a "once" is spent, and in doubt a guard runs.
    const hooks = all
      .filter((hook) => isGuard(hook) && this.#left.runs(hook, all))
      .map((hook) => ({ ...hook, once: false }));
    const { folders, project } = this.#place;
    this.#loaded = { hooks, stamps, select: createSelector(hooks, { home: folders.home, project }) };
    return this.#loaded;
  }
}

function isGuard({ event, handler }: Hook): boolean {
  return (event === "PreToolUse" || event === "PermissionRequest") && !isAsync(handler);
}
