import { PROFILES } from "../../agents/profiles.js";
import { nativeHooks } from "../../agents/setup/index.js";
import type { Hook } from "../../config/hook.js";
import type { Place } from "../../config/place.js";
import { AGENTS } from "../../event/agent.js";

/** One warning for each agent that will run some of these hooks from the project by itself. */
export function unsandboxedWarnings(hooks: readonly Hook[], place: Place): string[] {
  return AGENTS.flatMap((agent) => {
    const { sources, includesProject } = nativeHooks(agent, place);
    const count = hooks.filter(
      ({ origin }) => origin.owner === "project" && sources.some((each) => each === origin.source),
    ).length;
    if (count === 0 || !includesProject) return [];
    const { protocol, setup } = PROFILES[agent];
    return `${protocol.title} runs ${count} of this project's hooks by itself, unsandboxed. ${setup.safeWay}`;
  });
}
