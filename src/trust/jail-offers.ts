// What a review adds for commands that are to be jailed: what approving gives each, and what it will still lack.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { isInside } from "../../patterns/paths.js";
import { TOLD_VARIABLES } from "../agents/hook-variables.js";
import type { CommandHandler, Hook, Settings } from "../config/hook.js";
import type { Place } from "../config/place.js";
import type { Grants } from "../event/grants.js";
import type { JailOffer } from "../event/policy.js";
import { diagnoseJail } from "../sandbox/jail/bubblewrap.js";
import { isInherited } from "../sandbox/jail/environment.js";
import type { Needs } from "../sandbox/jail/needs.js";
import { listed } from "../sandbox/jail/notes.js";
import { distinct } from "../sandbox/jail/packages/declared.js";
import { toolchainsOf } from "../sandbox/jail/toolchains.js";
import { missedHomeFiles, missedVariables, withoutGit } from "../sandbox/jail/withheld.js";
import { messageOf } from "../system/errors.js";
import { isBare } from "../system/git-folders.js";
import { needsOfHook } from "./jail-needs.js";
import type { TrustReview } from "./review.js";
import type { Approval } from "./store.js";
import { shown } from "./wording.js";

/**
 * A project's jailed commands share their files, as they would outside the jail. But a hook could plant code there for
 * another to run, so those with other powers have another layer.
 */
export function layerKeyOf({ read, write, env, allow, rewrite }: Grants): string {
  return JSON.stringify([read, write, env, allow, rewrite]);
}

/** `hooks`, and the `approvals` that the review will record, are in the order of its own. */
export async function withJailOffers(
  review: TrustReview,
  hooks: Hook[],
  approvals: (Approval | string)[],
  place: Place & Pick<Settings, "allowedPrivateHosts"> & { project: string },
): Promise<TrustReview> {
  const jail = hooks.length > 0 ? await diagnoseJail(place.env, place.project, place.folders) : undefined;
  const lacksOverlays = jail?.hasOverlays === false && !jail.fault;
  const commands = hooks.flatMap(({ handler, ...hook }, index) => {
    const [approval, powers = []] = [approvals[index], review.hooks[index]?.powers];
    if (handler.type !== "command" || typeof approval !== "object") return [];
    const needs = needsOfHook({ ...hook, handler }, place.project, place.folders.home);
    powers.push(...predictions(handler, needs, place, lacksOverlays).map(shown));
    return { approval, powers, needs, offers: offersTo(handler, needs), layer: layerKeyOf(handler.grants) };
  });
  for (const { powers, offers, layer } of commands) {
    const apart = "It shares its private files only with the hooks that have the same grants.";
    powers.splice(1, 0, ...[...offers.values(), ...(layer === commands[0]?.layer ? [] : [apart])].map(shown));
  }

  const requests = distinct(commands.flatMap(({ needs }) => needs.packages));
  const packages = [...new Set(requests.flatMap((request) => request.packages))];
  const offered = [
    ...(packages.length > 0 ? [shown(`downloads ${packages.join(", ")}`)] : []),
    ...(commands.some(({ offers }) => offers.has("transcript")) ? ["opens the transcript of the conversation"] : []),
  ];

  async function approve({ without = [] }: { without?: readonly JailOffer[] } = {}): Promise<void> {
    for (const { approval, offers } of commands) {
      approval.accepted = [...offers.keys()].filter((offer) => !without.includes(offer));
    }
    await review.approve();
    if (requests.length === 0 || without.includes("packages")) return;
    const { fetchPackages } = await import("../sandbox/jail/packages/fetch.js");
    review.problems.push(...(await fetchPackages(requests, place).catch((error) => [messageOf(error)])).map(shown));
  }
  return { ...review, offered, approve };
}

function offersTo({ grants }: CommandHandler, needs: Needs): Map<JailOffer, string> {
  const offers = new Map<JailOffer, string>();
  const packages = needs.packages.map(({ manager, packages }) => `${packages.join(", ")} (${manager})`);
  if (grants.write.length > 0) offers.set("write", `Really writes these files: ${JSON.stringify(grants.write)}`);
  if (packages.length > 0)
    offers.set("packages", `Approving downloads these packages, to run in the jail alone: ${packages.join("; ")}`);
  if (needs.readsTranscript && !grants.transcript)
    offers.set("transcript", "Its script reads the whole conversation (transcript), and approving gives it that.");
  return offers;
}

function predictions(
  { grants, env: own = {} }: CommandHandler,
  needs: Needs,
  { env, folders, project }: Place & { project: string },
  lacksOverlays: boolean,
): string[] {
  const has = (name: string): boolean => isInherited(name, TOLD_VARIABLES, grants) || name in own;
  const variables = missedVariables(needs, env, has);
  const { mounts } = toolchainsOf(env, [project], folders, needs.approvedWords, "");
  const isShown = (name: string): boolean =>
    [project, ...mounts.map(({ path }) => path)].some((each) => isInside(each, join(folders.home, name)));
  const files = missedHomeFiles(needs, folders.home, isShown).map((name) => `~/${name}`);
  const lacks = [
    ...(needs.usesNetwork ? ["the network"] : []),
    ...(variables.length > 0 ? [`your ${listed(variables)}`] : []),
    ...(files.length > 0 ? [listed(files)] : []),
    ...(needs.writesFiles && lacksOverlays ? ["a way to write in most folders, which needs bubblewrap 0.11"] : []),
    ...(needs.changesRepository ? ["a way to stage, commit or push"] : []),
    ...(needs.usesGit && !existsSync(join(project, ".git")) && withoutGit(project)
      ? [isBare(project) ? "git, in a bare repository" : "the repository above the project"]
      : []),
  ];
  return lacks.length > 0
    ? [`It seems to use what the jail withholds, so it may not work as meant: ${lacks.join("; ")}.`]
    : [];
}
