import { join } from "node:path";
import { HOOK, type JudgedPart, type Part, type PartStatus } from "../../agents/project-sources.js";
import { installedSources, installedText, nativeHooks } from "../../agents/setup/index.js";
import { loadConfig } from "../../config/load.js";
import type { Place } from "../../config/place.js";
import type { Agent } from "../../event/agent.js";
import { sha256 } from "../../system/digest.js";
import { FileStamps } from "../../system/file-stamps.js";
import { isApprovable } from "../admit.js";
import { definitionOf } from "../definition.js";
import { fileState } from "../file-state.js";
import { readApprovals, type StoredTrust } from "../store.js";
import { asJson, placeOf } from "./keys.js";
import type { JudgedHook, ProjectState } from "./state.js";
import type { survey } from "./survey.js";

/** Compares a project's hooks and parts with the trust store. */
export async function judgeProject(
  agent: Agent,
  place: Place & { project: string },
  surveyWith: (isTrusted: (part: Part) => boolean) => ReturnType<typeof survey>,
): Promise<ProjectState> {
  const { project, folders } = place;
  const stored = readApprovals(project, folders);
  const statusOf = partJudge(stored, project);
  const { parts: found, kept } = await surveyWith((part) => statusOf(part) === "trusted");
  const hooks = await judgedHooks(agent, place, stored);

  const byPlace = new Map(hooks.map((each) => [`${each.hook.origin.file} ${each.hook.origin.place}`, each]));
  const hookAt = (part: Part): JudgedHook | undefined =>
    byPlace.get(`${join(project, part.file)} ${placeOf(part.keys)}`);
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

function partJudge({ parts = [], declined = [] }: StoredTrust, project: string): (part: Part) => PartStatus {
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
