import { titleOf } from "../../agents/profiles.js";
import { nativeHooks } from "../../agents/setup/index.js";
import type { Hook } from "../../config/hook.js";
import type { Place } from "../../config/place.js";
import { AGENTS } from "../../event/agent.js";
import { launcherStatus } from "../setup/launcher-file.js";

/** One warning for each agent that, started by its name, will run some of these hooks from the project unasked. */
export function unsandboxedWarnings(hooks: readonly Hook[], place: Place): string[] {
  return AGENTS.flatMap((agent) => {
    const { sources, includesProject } = nativeHooks(agent, place);
    const count = hooks.filter(
      ({ origin }) => origin.owner === "project" && sources.some((each) => each === origin.source),
    ).length;
    if (count === 0 || !includesProject || launcherStatus(agent, place.env).isFirst) return [];
    const cure = `Run \`barbless install ${agent}\` and open a new terminal, or start it with: barbless exec -- ${agent}`;
    return `${titleOf(agent)} runs ${count} of this project's hooks by itself, unsandboxed. ${cure}`;
  });
}
