import { relative } from "node:path";
import type { JudgedPart } from "../agents/project-sources.js";
import { describeProblem, type Hook } from "../config/hook.js";
import { loadConfig } from "../config/load.js";
import type { Place } from "../config/place.js";
import type { JailOffer } from "../event/policy.js";
import { sha256 } from "../system/digest.js";
import { InputError, messageOf } from "../system/errors.js";
import { FileStamps } from "../system/file-stamps.js";
import { levelsOf } from "../system/project.js";
import { isApprovable } from "./admit.js";
import { changesBetween, pairWithEarlier } from "./changes.js";
import { definitionOf, fieldsOf } from "./definition.js";
import { ABSENT } from "./file-state.js";
import type { PartReview } from "./parts/part-review.js";
import { reviewParts } from "./parts/review.js";
import { approvalsInForce, byDefinition } from "./shared.js";
import { isPinned } from "./signed/read-pinned.js";
import { snapshotOf } from "./snapshot.js";
import type { Approval } from "./store.js";
import { describeHook, shown } from "./wording.js";
import { removeApprovals, writeApprovals } from "./write-store.js";

/** One of a project's hooks, for a person to judge. Each text is one line that is safe to print. */
export interface HookReview {
  name: string;
  /** Its event, matcher and scope. */
  when: string;
  /** Its config file, and its place there. */
  where: string;
  what: string;
  /** What it may do once approved. */
  powers: string[];
  /** The files whose content the approval covers. */
  files: string[];
  /** `unreadable`: it can't be approved, and `changes` says why. */
  status: "new" | "changed" | "unchanged" | "unreadable";
  /** What differs from the last approval. */
  changes: string[];
}

export interface TrustReview {
  /** The project's real path. Unlike the other texts, it is not escaped. */
  project: string;
  jailed: boolean;
  hooks: HookReview[];
  /** What else in the project can start a program, if the review was asked to cover that. */
  parts: PartReview[];
  /** For a summary: what approving gives jailed commands beyond their grants, each as a clause. */
  offered?: string[];
  /** The names of approved hooks that are gone. */
  removed: string[];
  /** Faults in the configs, the trust store or the jail. `approve` adds each package that it could not fetch. */
  problems: string[];
  /** Records the content that this review shows, in place of the earlier approvals. What changed since stays untrusted. */
  approve(options?: { without?: readonly JailOffer[] }): Promise<void>;
}

interface ReviewOptions {
  jailed?: boolean;
  plugins?: readonly string[];
  /** To review beside the hooks. The jail can't hold them, so with `jailed` they stay held back. */
  parts?: readonly JudgedPart[];
  /** Reviews only the hooks with these definitions, and keeps the other approvals. */
  only?: ReadonlySet<string>;
  /** Reviews only the hooks with these names, and keeps the other approvals. */
  names?: readonly string[];
  /** Reviews only the hooks that this key has signed, and approves their updates too. */
  signer?: string;
}

export async function reviewProject(
  place: Place & { project: string },
  { jailed = false, plugins, parts = [], ...choice }: ReviewOptions,
): Promise<TrustReview> {
  const { project, folders } = place;
  const config = await loadConfig({ ...place, plugins, stamps: new FileStamps() });
  const all = config.hooks.filter(isApprovable);
  const only = choice.only ?? chosenAmong(all, choice);
  const hooks = all.filter((hook) => only?.has(definitionOf(hook)) ?? true);
  const snapshots: (Approval | string)[] = [];
  for (const hook of hooks) {
    snapshots.push(await snapshotOf(hook, jailed ? "jailed" : "trusted", project, folders).catch(messageOf));
  }

  const { approvals: inForce, fault } = approvalsInForce(project, folders);
  const stored = inForce.filter(({ sharedBy }) => !sharedBy);
  // Hooks at other levels of the project are not read from here, and keep their approvals.
  const levels = levelsOf(project, place.start);
  const isHere = ({ definition }: Approval): boolean => levels.includes(String(fieldsOf(definition).level ?? project));
  const unreviewed = new Set(all.map(definitionOf).filter((definition) => only && !only.has(definition)));
  const earlier = [...byDefinition(inForce.filter(isHere))].flatMap(([definition, same]) =>
    unreviewed.has(definition) ? [] : same.slice(0, 1),
  );
  const signerNotes = snapshots.map((each, index) => {
    if (typeof each === "string") return [];
    if (choice.signer === undefined || each.release?.signer === choice.signer)
      return settleSigner(each, inForce, choice.signer);
    snapshots[index] = `Its module is not signed by ${choice.signer}, or is not the pinned one.`;
    return [];
  });
  // A signer stays trusted for a hook whose module is not there just now.
  const unread = new Set(hooks.filter((_, index) => typeof snapshots[index] === "string").map(({ name }) => name));
  const waiting = stored.filter((each) => each.release && isHere(each) && unread.has(nameIn(each)));
  const renewed = new Set(hooks.map(({ name }) => name).filter((name) => !unread.has(name)));
  const isReplaced = (each: Approval): boolean =>
    only?.has(each.definition) ||
    (!choice.only && isHere(each) && renewed.has(nameIn(each)) && !unreviewed.has(each.definition));
  const confined = (each: Approval): Approval => (jailed ? { ...each, standing: "jailed" } : each);
  const elsewhere = stored.filter((each) => !isHere(each)).map(confined);
  const definitions = snapshots.map((each) => (typeof each === "string" ? "" : each.definition));
  const { paired, removed } = pairWithEarlier(definitions, earlier);
  const problems = [...config.problems, ...(fault ? [fault] : [])].map(describeProblem);
  if (jailed && hooks.some(needsJail)) {
    const jail = await (await import("../sandbox/jail/bubblewrap.js")).findJail(place.env, project, folders);
    if ("unavailable" in jail) problems.push(`Commands will be skipped. ${jail.unavailable}`);
  }

  const approvals = snapshots.filter((each) => typeof each !== "string");
  const approved = new Set(definitions.map((definition) => sha256(definition)));
  const others = reviewParts(parts, { project, home: folders.home, jailed, isWhole: !only });
  const review: TrustReview = {
    project,
    jailed,
    parts: others.reviews,
    hooks: hooks.map((hook, index) => ({
      ...introduce(hook, project, jailed, signerNotes[index] ?? []),
      ...compare(snapshots[index] as Approval | string, paired[index]),
    })),
    removed: (only ? [] : removed)
      .filter((each) => !each.sharedBy && !waiting.includes(each))
      .map(nameIn)
      .map(shown),
    problems: problems.map(shown),
    async approve() {
      await writeApprovals(project, folders, (old) => ({
        approvals: [
          ...approvals,
          ...(only ? old.approvals.filter((each) => !isReplaced(each)) : [...elsewhere, ...waiting.map(confined)]),
        ],
        ...others.recordIn({ ...old, declined: old.declined.filter((digest) => !approved.has(digest)) }),
      }));
      for (const level of only ? [] : levels.slice(1)) await removeApprovals(level, folders);
    },
  };
  if (!jailed) return review;
  return (await import("./jail-offers.js")).withJailOffers(review, hooks, snapshots, { ...place, ...config.settings });
}

function chosenAmong(hooks: readonly Hook[], { names, signer }: ReviewOptions): Set<string> | undefined {
  if (!names && signer === undefined) return undefined;
  const known = [...new Set(hooks.map(({ name }) => name))];
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const cure = known.length > 0 ? `Its hooks are: ${known.slice(0, 20).join(", ")}` : "It has no hooks.";
    throw new InputError(shown(`This project has no hook called ${unknown}. ${cure}`));
  }
  const chosen = hooks.filter(
    (hook) =>
      (names?.includes(hook.name) ?? true) &&
      (signer === undefined || (isPinned(hook) && hook.handler.signer === signer)),
  );
  if (chosen.length > 0) return new Set(chosen.map(definitionOf));
  throw new InputError(shown(`No such hook is pinned to the signer ${signer}. Ask the hook's publisher for the key.`));
}

/** Keeps the approval's `release` only if the user trusts its signer, now or from before, and says so. */
function settleSigner(approval: Approval, earlier: readonly Approval[], chosen: string | undefined): string[] {
  if (!approval.release) return [];
  const { signer, name, version } = approval.release;
  const signed = `It is ${name} ${version}, and its signature by ${signer} holds.`;
  if (chosen || earlier.some(({ release }) => release?.signer === signer && release.name === name)) {
    return [`${signed} Its updates by that key need no new approval, unless they get more grants.`];
  }
  approval.release = undefined;
  return [`${signed} If that is its publisher's key, \`barbless trust --signer KEY\` approves its updates too.`];
}

function nameIn({ definition }: Approval): string {
  return String(fieldsOf(definition).name);
}

function needsJail({ handler }: Hook): boolean {
  return handler.type === "command" || (handler.type === "wasm" && handler.grants.exec.length > 0);
}

function introduce(
  hook: Hook,
  project: string,
  jailed: boolean,
  notes: string[],
): Omit<HookReview, "files" | "status" | "changes"> {
  const { event, matcher, condition, scope, origin } = hook;
  const { what, powers } = describeHook(hook, project, jailed);
  const when = [event, matcher && `for ${matcher}`, condition && `if ${condition}`];
  return {
    name: shown(hook.name),
    when: shown([...when, scope && `in the ${scope.kind} ${scope.name}`].filter(Boolean).join(" ")),
    where: shown(`${relative(project, origin.file ?? origin.folder)}, ${origin.place}`),
    what: shown(what),
    powers: [...powers, ...notes].map(shown),
  };
}

function compare(now: Approval | string, before?: Approval): Pick<HookReview, "files" | "status" | "changes"> {
  if (typeof now === "string") return { files: [], status: "unreadable", changes: [shown(now)] };
  const files = now.files.filter(([, state]) => state !== ABSENT && state !== "folder").map(([path]) => shown(path));
  if (!before) return { files, status: "new", changes: [] };
  const changes = changesBetween(before, now);
  if (before.standing !== now.standing) {
    changes.push(now.standing === "jailed" ? "it ran free, and is to be jailed" : "it was jailed, and is to run free");
  }
  return { files, status: changes.length > 0 ? "changed" : "unchanged", changes: changes.map(shown) };
}
