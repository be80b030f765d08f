import { join } from "node:path";
import { PROFILES } from "../../agents/profiles.js";
import { HOOK, type JudgedPart, type KeptFile, type Part, type PartStatus } from "../../agents/project-sources.js";
import { installedSources, installedText, isInstalled, nativeHooks } from "../../agents/setup/index.js";
import type { Hook } from "../../config/hook.js";
import { loadConfig } from "../../config/load.js";
import type { Place } from "../../config/place.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { sha256 } from "../../system/digest.js";
import { FileStamps } from "../../system/file-stamps.js";
import { realPath } from "../../system/project.js";
import { isApprovable } from "../admit.js";
import { definitionOf } from "../definition.js";
import { fileState } from "../file-state.js";
import { readApprovals, type StoredTrust } from "../store.js";
import { asJson, placeOf } from "./keys.js";
import { survey } from "./survey.js";

export interface JudgedHook {
  hook: Hook;
  definition: string;
  status: PartStatus;
}

/** What a project holds for one agent, and how far the user has approved each thing. */
export interface ProjectState {
  /** The project's hooks that Barbless reads for this agent. */
  hooks: JudgedHook[];
  /** All in the agent's own files that is not known to be harmless. A handler has the status of its hook. */
  parts: JudgedPart[];
  /** The parts that are none of `hooks`, and so have approvals of their own. */
  others: JudgedPart[];
  kept: KeptFile[];
}

/** Whether the user has yet to be asked about it. */
export function isUnanswered({ status }: { status: PartStatus }): boolean {
  return status === "new" || status === "changed";
}

/** What in a project is unapproved is all here whose status is neither `trusted` nor `jailed`. */
export async function projectState(agent: Agent, place: Place): Promise<ProjectState> {
  const { project, folders } = place;
  const stored = project === undefined ? { approvals: [] } : readApprovals(project, folders);
  const statusOf = partJudge(stored, project);
  const isTrusted = (part: Part): boolean => statusOf(part) === "trusted";
  const where = { cwd: realPath(place.cwd), project, home: folders.home };
  const { parts: found, kept } = await survey(PROFILES[agent].setup.launch.sources, { ...where, isTrusted });
  const hooks = project === undefined ? [] : await judgedHooks(agent, { ...place, project }, stored);

  const byPlace = new Map(hooks.map((each) => [`${each.hook.origin.file} ${each.hook.origin.place}`, each]));
  const hookAt = (part: Part): JudgedHook | undefined =>
    byPlace.get(`${join(project ?? "/", part.file)} ${placeOf(part.keys)}`);
  // Barbless sets a repeated handler aside, and it is no other program for that.
  const contentOf = ({ keys, value }: Part): string => asJson([keys[1], value]);
  const byContent = new Map(found.flatMap((part) => (hookAt(part) ? [[contentOf(part), hookAt(part)] as const] : [])));
  const parts: JudgedPart[] = [];
  const others: JudgedPart[] = [];
  for (const part of found) {
    const hook = part.noun === HOOK ? (hookAt(part) ?? byContent.get(contentOf(part))) : undefined;
    const judged = { ...part, status: hook?.status ?? statusOf(part) };
    parts.push(judged);
    if (!hook) others.push(judged);
  }
  return { hooks, parts, others, kept };
}

/** The parts with approvals of their own, for every agent that the launcher can start. */
export async function partsOfAllAgents(place: Place): Promise<JudgedPart[]> {
  const parts = new Map<string, JudgedPart>();
  for (const agent of AGENTS) {
    if (PROFILES[agent].setup.launch.needsInstall && !isInstalled(agent, place.env)) continue;
    for (const part of (await projectState(agent, place)).others) parts.set(part.digest, part);
  }
  return [...parts.values()];
}

function partJudge({ parts = [], declined = [] }: StoredTrust, project = "/"): (part: Part) => PartStatus {
  const approvals = new Map(parts.map((approval) => [approval.digest, approval]));
  const places = new Set(parts.map(({ file, place }) => `${file} ${place}`));
  const refused = new Set(declined);
  return ({ digest, file, keys, fault }) => {
    const approval = approvals.get(digest);
    if (approval && !fault && areAsApproved(approval.files, project)) return "trusted";
    if (refused.has(digest)) return "declined";
    return approval || (typeof keys.at(-1) !== "number" && places.has(`${file} ${placeOf(keys)}`)) ? "changed" : "new";
  };
}

async function judgedHooks(
  agent: Agent,
  place: Place & { project: string },
  stored: StoredTrust,
): Promise<JudgedHook[]> {
  const asked = installedSources(installedText(agent, place.env));
  const sources = ["barbless" as const, ...nativeHooks(agent, place).sources, ...asked];
  const { hooks, settings } = await loadConfig({ ...place, sources, stamps: new FileStamps() });
  const approvals = new Map(stored.approvals.map((approval) => [approval.definition, approval]));
  return hooks.filter(isApprovable).map((hook) => {
    const definition = definitionOf(hook);
    const approval = approvals.get(definition);
    const judged = (status: PartStatus): JudgedHook => ({ hook, definition, status });
    if (approval && areAsApproved(approval.files, place.project)) return judged(approval.standing);
    if (settings.jailAllProjects && hook.handler.type === "command") return judged("jailed");
    return judged(stored.declined?.includes(sha256(definition)) ? "declined" : approval ? "changed" : "new");
  });
}

function areAsApproved(files: readonly [string, string][], project: string): boolean {
  return files.every(([path, state]) => fileState(project, path) === state);
}
