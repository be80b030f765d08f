import { basename } from "node:path";
import { PROFILES } from "../agents/profiles.js";
import { type Hook, rankOf } from "../config/hook.js";
import type { HostOptions } from "../engine/engine.js";
import type { Assignment } from "./assignment.js";
import { remarksOn } from "./remarks.js";

/** The engine for an assignment: what the calling agent runs by itself, it runs only on a rewritten input. */
export function hostOptions(assignment: Assignment): HostOptions {
  const { agent, project, start, asked, native, nativeInProject = [], takesOverProject, env } = assignment;
  const sources = [...new Set(["barbless" as const, ...native, ...asked])];
  // The agent's own sub-agents and skills are read only to take over the project's, or to recognise copies.
  const onlySettingsOf = takesOverProject || asked.length > 0 ? [] : native;
  const isReadInProject = ({ origin: { file = "", level }, scope }: Hook): boolean => {
    const where = { atRoot: level === undefined, atStart: (level ?? project) === start };
    const rules = agent && !takesOverProject ? PROFILES[agent].config : undefined;
    return rules?.readsInProject({ ...where, name: basename(file), isScoped: scope !== undefined }) ?? false;
  };
  const isAgents = (hook: Hook): boolean =>
    !hook.missedByAgent &&
    (hook.origin.owner === "project"
      ? [...native, ...nativeInProject].includes(hook.origin.source) && isReadInProject(hook)
      : native.includes(hook.origin.source));
  const runs = (hook: Hook, all: readonly Hook[]): boolean =>
    isAgents(hook) || all.some((other) => isAgents(other) && standsFor(other, hook));
  return {
    cwd: project ?? "/",
    project,
    start,
    env,
    sources,
    remarksOn: agent && ((event, place) => remarksOn(agent, event, place)),
    onlySettingsOf,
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
