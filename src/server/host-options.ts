import { type Hook, rankOf } from "../config/hook.js";
import type { HostOptions } from "../engine/engine.js";
import type { Assignment } from "./assignment.js";
import { remarksOn } from "./remarks.js";

/** The engine for an assignment: what the calling agent runs by itself, it runs only on a rewritten input. */
export function hostOptions({ agent, project, asked, native, takesOverProject, env }: Assignment): HostOptions {
  // The agent's own configs are read only to take over the project's part, or to recognise copies.
  const sources = [
    ...new Set(["barbless" as const, ...(takesOverProject || asked.length > 0 ? native : []), ...asked]),
  ];
  const isAgents = ({ origin }: Hook): boolean =>
    native.includes(origin.source) && !(takesOverProject && origin.owner === "project");
  const runs = (hook: Hook, all: readonly Hook[]): boolean =>
    isAgents(hook) || all.some((other) => isAgents(other) && standsFor(other, hook));
  return {
    cwd: project ?? "/",
    project,
    env,
    sources,
    remarksOn: agent && ((event, place) => remarksOn(agent, event, place)),
    leaveToAgent: native.length > 0 ? { sources: native, runs } : undefined,
  };
}

/** People copy a hook into each agent's config. A project's copy never stands for one of the user's. */
function standsFor(copy: Hook, hook: Hook): boolean {
  return (
    hook.origin.source !== "barbless" &&
    rankOf(copy.origin) <= rankOf(hook.origin) &&
    copy.identity === hook.identity &&
    copy.event === hook.event &&
    (copy.matcher || "*") === (hook.matcher || "*") &&
    copy.condition === hook.condition
  );
}
