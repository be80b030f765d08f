import type { Hook } from "../config/hook.js";
import type { HostOptions } from "../dispatch/engine.js";
import type { Assignment } from "./assignment.js";

/** The engine for an assignment: it runs no hook that the calling agent runs by itself. */
export function hostOptions({ project, asked, native, takesOverProject, env }: Assignment): HostOptions {
  const sources = [...new Set(["barbless" as const, ...(takesOverProject ? native : []), ...asked])];
  const leaveToAgent = ({ origin }: Hook): boolean =>
    native.includes(origin.source) && !(takesOverProject && origin.owner === "project");
  return { cwd: project ?? "/", project, env, sources, leaveToAgent };
}
