import type { Event } from "../event/event.js";
import type { Policy } from "../event/policy.js";
import type { Environment, UserFolders } from "../system/user-folders.js";
import type { Needs } from "./jail/needs.js";

/** What a runner tells the sandbox of one hook on one event. */
export interface HookCall {
  policy: Policy;
  event: Event;
  /** The caller's. */
  env: Environment;
  /** The handler's own `env`. */
  ownEnv?: Record<string, string>;
  /** Variables that agents give to hooks: those that hold no secret, and those that must never enter a jail. */
  agentVariables: { harmless: ReadonlySet<string>; barred: ReadonlySet<string> };
  /** The project's real path. */
  project?: string;
  folders: UserFolders;
  /** The hook's lasting folder, which no other hook ever shares. It may not exist yet. */
  ownFolder: string;
  /** For a command hook in the jail. `eventFiles` are those that an event with no tool is about. */
  command?: { layerFolder: string; needs: Needs; transcripts: string[]; eventFiles: string[] };
}
