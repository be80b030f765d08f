import type { Environment } from "./user-folders.js";

/** How many hooks stand between the user's agent and a process. */
export const DEPTH_VARIABLE: string = "BARBLESS_HOOK_DEPTH";

export function depthOf(env: Environment): number {
  return Math.max(0, Number.parseInt(env[DEPTH_VARIABLE] ?? "", 10) || 0);
}
