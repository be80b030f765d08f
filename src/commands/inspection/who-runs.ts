// Who would run each hook if the user typed an agent's name here. The server's own rule divides them.
import { titleOf } from "../../agents/profiles.js";
import { installedSources, installedText, nativeHooks } from "../../agents/setup/index.js";
import { isBarblessItself } from "../../config/entries/itself.js";
import type { Hook } from "../../config/hook.js";
import { loadConfig } from "../../config/load.js";
import type { DiscoveryOptions } from "../../config/place.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { findJail } from "../../sandbox/jail/bubblewrap.js";
import { hostOptions } from "../../server/host-options.js";
import { FileStamps } from "../../system/file-stamps.js";
import type { AdmittedHook } from "../../trust/admit.js";
import { type AgentState, stateOf } from "../setup/doctor/agent-state.js";
import type { Inventory, Item } from "./inventory.js";

export interface Running {
  /** Absent for a hook that only a flag loads, and so only `dispatch` or an embedded engine. */
  under?: Agent;
  by: "barbless" | "agent";
  confinement: "wasm" | "jail" | "none";
}

export interface Runners {
  /** The agents that Barbless is set up in. */
  states: AgentState[];
  /** The least confined first. */
  runsOf(item: Item): Running[];
  /** Why Barbless would not run a hook, even when it is handed the event. */
  whyNot(item: Item): string | undefined;
}

const CONFINEMENTS = ["none", "jail", "wasm"];

export function needsJail({ handler, policy, skipped }: AdmittedHook): boolean {
  return handler.type === "command" && policy.jail !== undefined && !skipped;
}

export async function findRunners(inventory: Inventory, options: DiscoveryOptions): Promise<Runners> {
  const { place, admitted } = inventory;
  const { env, project = "/", folders } = place;
  const jail = admitted.some(needsJail) ? await findJail(env, project, folders) : {};
  const noJail = "unavailable" in jail ? String(jail.unavailable) : undefined;
  const whyNot = (item: Item): string | undefined =>
    item.whyNot ?? (item.admitted && needsJail(item.admitted) ? noJail : undefined);
  const byBarbless = (item: Item): Running[] => {
    if (!item.admitted || whyNot(item)) return [];
    const confinement = item.admitted.handler.type === "wasm" ? "wasm" : needsJail(item.admitted) ? "jail" : "none";
    return [{ by: "barbless", confinement }];
  };

  if (options.config !== undefined) return { states: [], runsOf: byBarbless, whyNot };
  const states = await Promise.all(AGENTS.map((agent) => stateOf(agent, place)));
  const agents = await Promise.all(states.map((state) => runsUnder(state, inventory, byBarbless)));
  const runsOf = (item: Item): Running[] =>
    (item.hook.origin.pluginRoot ? byBarbless(item) : agents.flatMap((runs) => runs(item))).sort(
      (a, b) => CONFINEMENTS.indexOf(a.confinement) - CONFINEMENTS.indexOf(b.confinement),
    );
  return { states: states.filter(({ isSetUp }) => isSetUp), runsOf, whyNot };
}

async function runsUnder(
  { agent, env, isSetUp, heard, isHeld, launcher, switches }: AgentState,
  { place, admitted }: Inventory,
  byBarbless: (item: Item) => Running[],
): Promise<(item: Item) => Running[]> {
  if (switches.some(({ stopsAll }) => stopsAll)) return () => [];
  const { sources: native, includesProject } = nativeHooks(agent, { ...place, env });
  const asked = installedSources(installedText(agent, env));
  const takesOverProject = !includesProject || isHeld;
  const { sources = [], leaveToAgent } = hostOptions({ ...place, agent, asked, native, takesOverProject, env });
  // Without Barbless's own configs, whose switches mean nothing to an agent.
  const { hooks, inactive } = await loadConfig({ ...place, sources: native, stamps: new FileStamps() });
  const callers = inactive.filter(({ hook }) => isBarblessItself(hook.handler));
  const inForce = [...hooks, ...callers.map(({ hook }) => hook)];
  const nameOf = ({ origin }: Hook): string => `${origin.file} ${origin.place}`;
  const own = new Set(inForce.filter((hook) => leaveToAgent?.runs(hook, [])).map(nameOf));
  const all = admitted.filter(({ origin }) => sources.includes(origin.source));

  return (item) => {
    const { hook } = item;
    // An agent may start from an editor, and be on no PATH.
    const mayBeUsed = isSetUp || launcher.first !== undefined || hook.origin.source === agent;
    if (own.has(nameOf(hook))) return mayBeUsed ? [{ under: agent, by: "agent", confinement: "none" }] : [];
    if (!heard.includes(hook.event) || !sources.includes(hook.origin.source) || leaveToAgent?.runs(hook, all))
      return [];
    return byBarbless(item).map((running) => ({ under: agent, ...running }));
  };
}

/** For an agent that has Barbless, and would not call it here. */
export function describeUnheard({ agent, entries: { finding }, switches: [off] }: AgentState): string {
  const why = finding.level !== "fault" && off ? `${off.problem} ${off.cure}` : `${finding.message} ${finding.cure}`;
  return `${titleOf(agent)} doesn't call Barbless here. ${why}`;
}
