import type { Handler, Hook, Settings } from "../config/hook.js";
import type { Received } from "../event/event.js";
import type { RunResult } from "../event/outcome.js";
import type { FileStamps } from "../system/file-stamps.js";
import type { Lifetime } from "../system/lifetime.js";
import type { Environment, UserFolders } from "../system/user-folders.js";
import type { AdmittedHook } from "../trust/admit.js";
import type { ModelFunction } from "./model/model-function.js";

/** What stays the same from one event to the next, until a config changes. */
export interface Surroundings {
  /** The project's real path. */
  project?: string;
  folders: UserFolders;
  settings: Settings;
  /** A runner adds the files that it loads, so that an edit to one is picked up. */
  stamps: FileStamps;
  model?: ModelFunction;
  /** Told of slow one-time work, such as a first build. */
  onProgress?: (line: string) => void;
  /** The process ends after this event, so work left running in it would be lost. */
  oneShot: boolean;
  /** Its events are made up, so they give way to any other. */
  isRehearsal?: boolean;
  /** The engine's. What a runner keeps between events, it releases on close. */
  lifetime: Lifetime;
}

/** One event on its way through the hooks. */
export interface Call {
  received: Received;
  /** The caller's working directory and environment, which are not always this process's. */
  cwd: string;
  env: Environment;
  /** Aborted when nobody waits for the result any more. */
  signal?: AbortSignal;
  /** Called if a hook must be built or compiled before it can run. */
  onFirstBuild?: () => void;
  /** Whether the user has made an exception to this hook's objection. Asking uses the exception up. */
  isExcepted?: (hook: Hook) => boolean;
  surroundings: Surroundings;
}

/** Runs one hook, ends by the hook's timeout, and returns failure as data. */
export type Runner<H extends Handler> = (hook: AdmittedHook<H>, call: Call) => Promise<RunResult>;
