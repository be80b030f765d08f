import { PROFILES } from "../../../agents/profiles.js";
import { clientFor, fileOf, userOf } from "../../../agents/setup/index.js";
import type { HooksOff } from "../../../agents/setup-rules.js";
import { EXEC_VARIABLE } from "../../../agents/setup-rules.js";
import { GUARDED_EVENT } from "../../../config/events.js";
import type { Place } from "../../../config/place.js";
import type { Agent } from "../../../event/agent.js";
import type { Environment } from "../../../system/user-folders.js";
import { type ProjectState, projectState } from "../../../trust/parts/state.js";
import { pathOutside } from "../find-agent.js";
import { type LauncherStatus, launcherStatus } from "../launcher-file.js";
import { type Entries, examineEntries } from "./entries.js";

/** What would happen if the user typed an agent's name here, as far as files tell. */
export interface AgentState {
  agent: Agent;
  /** Whether it has entries or a launcher. */
  isSetUp: boolean;
  entries: Entries;
  launcher: LauncherStatus;
  switches: HooksOff[];
  /** Present if the launcher would start it. */
  project?: ProjectState;
  /** Whether the launcher keeps some of the project from it. */
  isHeld: boolean;
  /** The events that would reach Barbless, in the common spelling. */
  heard: string[];
  /** Whether tool calls are among them. */
  isHeard: boolean;
  /** What it would be started with. */
  env: Environment;
}

export async function stateOf(agent: Agent, place: Place): Promise<AgentState> {
  const { setup, protocol } = PROFILES[agent];
  const launcher = launcherStatus(agent, place.env);
  const env = { ...place.env, PATH: pathOutside(place), [EXEC_VARIABLE]: launcher.isFirst ? agent : undefined };
  const entries = await examineEntries(agent, env);
  const project = launcher.isFirst ? await projectState(agent, place) : undefined;
  const isHeld = project?.parts.some(({ status }) => status !== "trusted") === true;
  const situation = { user: userOf(agent, env), cwd: place.start, file: fileOf(agent, env), isHeld };
  const switches = setup.switchesOff({ ...situation, entries: entries.placed });
  const getsEntriesAtLaunch = launcher.isFirst && !setup.launch.needsInstall && !entries.areGone;
  const heard = [...entries.events, ...(getsEntriesAtLaunch ? clientFor(agent).events : [])]
    .filter((event) => switches.every(({ events }) => events && !events.includes(event)))
    .map((event) => protocol.eventName(event));
  const isHeard = heard.includes(GUARDED_EVENT);
  const isSetUp = entries.placed.length > 0 || launcher.exists;
  return { agent, isSetUp, entries, launcher, switches, project, isHeld, heard, isHeard, env };
}
