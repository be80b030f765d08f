// What a review adds for commands that are to be jailed: what approving gives each, and what it will still lack.

import type { CommandHandler, Hook } from "../config/hook.js";
import type { Grants } from "../event/grants.js";
import type { JailOffer } from "../event/policy.js";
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
export function withJailOffers(review: TrustReview, hooks: Hook[], approvals: (Approval | string)[]): TrustReview {
  const commands = hooks.flatMap((hook, index) => {
    const [approval, { powers = [] } = {}] = [approvals[index], review.hooks[index]];
    const isCommand = hook.handler.type === "command" && typeof approval === "object";
    return isCommand ? { hook: hook as Hook<CommandHandler>, approval, powers } : [];
  });
  const layers = commands.map(({ hook }) => layerKeyOf(hook.handler.grants));
  for (const [index, { hook, approval, powers }] of commands.entries()) {
    const { write } = hook.handler.grants;
    const offers: [JailOffer, string][] = [];
    if (write.length > 0) offers.push(["write", `Really writes these files: ${JSON.stringify(write)}`]);
    approval.accepted = offers.map(([offer]) => offer);
    const isApart = layers[index] !== layers[0];
    const apart = isApart ? ["It shares its private files only with the hooks that have the same grants."] : [];
    powers.splice(1, 0, ...[...offers.map(([, line]) => line), ...apart].map(shown));
  }
  return review;
}
