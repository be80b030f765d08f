// The parts are loaded on use, so that an embedder who shows no dialog doesn't pay for them.
import { existsSync } from "node:fs";
import { type DiscoveryOptions, locate, type Place } from "../config/place.js";
import { InputError } from "../system/errors.js";
import { levelsOf } from "../system/project.js";
import type { TrustReview } from "./review.js";

export { describeReview } from "./describe-review.js";
export type { HookReview, TrustReview } from "./review.js";

export interface TrustOptions extends Pick<DiscoveryOptions, "cwd" | "project" | "env" | "plugins"> {
  /** Approve commands, and the programs that Wasm hooks run, for the jail only. */
  jailed?: boolean;
  /** Also review what else the installed agents would start or obey, such as MCP servers, as `barbless trust` does. */
  parts?: boolean;
}

export interface TrustImport {
  /** One for each folder that has hooks, and no approval in Barbless yet. */
  reviews: TrustReview[];
  /** What was left out, and why. Each is safe to print. */
  notes: string[];
}

/** What a project's hooks are and ask for. Nothing is recorded until the result's `approve` is called. */
export async function reviewTrust(options: TrustOptions = {}): Promise<TrustReview> {
  return reviewAt(inProject(options), options);
}

async function reviewAt(
  place: Place & { project: string },
  { jailed, plugins, parts }: TrustOptions,
): Promise<TrustReview> {
  const found = parts ? await (await import("./parts/state.js")).partsOfAllAgents(place) : [];
  return (await import("./review.js")).reviewProject(place, { jailed, plugins, parts: found });
}

/** Forgets a project's approvals, and says whether it had any. */
export async function revokeTrust(options: TrustOptions = {}): Promise<boolean> {
  const { project, start, folders } = inProject(options);
  const { removeApprovals } = await import("./write-store.js");
  return (await Promise.all(levelsOf(project, start).map((level) => removeApprovals(level, folders)))).includes(true);
}

/** As `reviewTrust`, for each folder that the user already trusts in one of their agents. */
export async function reviewTrustImport(options: TrustOptions = {}): Promise<TrustImport> {
  const [{ trustedByAgents }, { storeFileOf }, { shown }] = await Promise.all([
    import("./agents-trust.js"),
    import("./store.js"),
    import("./wording.js"),
  ]);
  const place = locate(options);
  const { projects, problems: notes } = trustedByAgents(place);
  const reviews: TrustReview[] = [];
  for (const project of projects) {
    // The agents' trust knows nothing of content, so it must not approve what changed after a real approval.
    if (existsSync(storeFileOf(project, place.folders))) {
      notes.push(`${project} keeps the approvals that it has. Run \`barbless trust\` there to change them.`);
      continue;
    }
    const review = await reviewAt(
      { ...place, cwd: project, project, start: project },
      { ...options, plugins: undefined },
    );
    if (review.hooks.length + review.parts.length > 0) reviews.push(review);
  }
  return { reviews, notes: notes.map(shown) };
}

function inProject(options: TrustOptions): Place & { project: string } {
  const { project, ...place } = locate(options);
  if (!project)
    throw new InputError(`${place.cwd} is no project: your home and / never are. Go to a project's folder.`);
  return { ...place, project };
}
