// What a review adds for commands that are to be jailed: what approving gives each, and what it will still lack.

import type { CommandHandler, Hook, Settings } from "../config/hook.js";
import type { Place } from "../config/place.js";
import type { Grants } from "../event/grants.js";
import type { JailOffer } from "../event/policy.js";
import type { Needs } from "../sandbox/jail/needs.js";
import { distinct } from "../sandbox/jail/packages/declared.js";
import { messageOf } from "../system/errors.js";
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
export function withJailOffers(
  review: TrustReview,
  hooks: Hook[],
  approvals: (Approval | string)[],
  place: Place & Pick<Settings, "allowedPrivateHosts"> & { project: string },
): TrustReview {
  const commands = hooks.flatMap(({ handler, ...hook }, index) => {
    const [approval, powers = []] = [approvals[index], review.hooks[index]?.powers];
    if (handler.type !== "command" || typeof approval !== "object") return [];
    const needs = needsOfHook({ ...hook, handler }, place.project, place.folders.home);
    return { approval, powers, needs, offers: offersTo(handler, needs), layer: layerKeyOf(handler.grants) };
  });
  for (const { powers, offers, layer } of commands) {
    const apart = "It shares its private files only with the hooks that have the same grants.";
    powers.splice(1, 0, ...[...offers.values(), ...(layer === commands[0]?.layer ? [] : [apart])].map(shown));
  }

  async function approve({ without = [] }: { without?: readonly JailOffer[] } = {}): Promise<void> {
    for (const { approval, offers } of commands) {
      approval.accepted = [...offers.keys()].filter((offer) => !without.includes(offer));
    }
    await review.approve();
    const requests = distinct(commands.flatMap(({ needs }) => needs.packages));
    if (requests.length === 0 || without.includes("packages")) return;
    const { fetchPackages } = await import("../sandbox/jail/packages/fetch.js");
    review.problems.push(...(await fetchPackages(requests, place).catch((error) => [messageOf(error)])).map(shown));
  }
  return { ...review, approve };
}

function offersTo({ grants }: CommandHandler, needs: Needs): Map<JailOffer, string> {
  const offers = new Map<JailOffer, string>();
  const packages = needs.packages.map(({ launcher, packages }) => `${packages.join(", ")} (${launcher})`);
  if (grants.write.length > 0) offers.set("write", `Really writes these files: ${JSON.stringify(grants.write)}`);
  if (packages.length > 0)
    offers.set("packages", `Approving downloads these packages, to run in the jail alone: ${packages.join("; ")}`);
  return offers;
}
