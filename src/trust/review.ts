import { relative } from "node:path";
import { describeProblem, type Hook } from "../config/hook.js";
import { loadConfig } from "../config/load.js";
import type { Place } from "../config/place.js";
import type { JailOffer } from "../event/policy.js";
import { messageOf } from "../system/errors.js";
import { FileStamps } from "../system/file-stamps.js";
import { needsApproval } from "./admit.js";
import { changesBetween, fieldsOf, pairWithEarlier } from "./changes.js";
import { ABSENT } from "./file-state.js";
import { snapshotOf } from "./snapshot.js";
import { type Approval, readApprovals } from "./store.js";
import { describeHook, shown } from "./wording.js";
import { writeApprovals } from "./write-store.js";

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
  /** The names of approved hooks that are gone. */
  removed: string[];
  /** Faults in the configs, the trust store or the jail. `approve` adds each package that it could not fetch. */
  problems: string[];
  /** Records the content that this review shows, in place of the earlier approvals. What changed since stays untrusted. */
  approve(options?: { without?: readonly JailOffer[] }): Promise<void>;
}

export async function reviewProject(
  place: Place & { project: string },
  { jailed = false, plugins }: { jailed?: boolean; plugins?: readonly string[] },
): Promise<TrustReview> {
  const { project, folders } = place;
  const config = await loadConfig({ ...place, plugins, stamps: new FileStamps() });
  const hooks = config.hooks.filter((hook) => needsApproval(hook) && hook.handler.type !== "unsupported");
  const snapshots: (Approval | string)[] = [];
  for (const hook of hooks) {
    snapshots.push(await snapshotOf(hook, jailed ? "jailed" : "trusted", project, folders).catch(messageOf));
  }

  const { approvals: earlier, fault } = readApprovals(project, folders);
  const definitions = snapshots.map((each) => (typeof each === "string" ? "" : each.definition));
  const { paired, removed } = pairWithEarlier(definitions, earlier);
  const problems = [...config.problems, ...(fault ? [fault] : [])].map(describeProblem);
  if (jailed && hooks.some(needsJail)) {
    const jail = await (await import("../sandbox/jail/bubblewrap.js")).findJail(place.env, project, folders);
    if ("unavailable" in jail) problems.push(`Commands will be skipped. ${jail.unavailable}`);
  }

  const approvals = snapshots.filter((each) => typeof each !== "string");
  const review: TrustReview = {
    project,
    jailed,
    hooks: hooks.map((hook, index) => ({
      ...introduce(hook, project, jailed),
      ...compare(snapshots[index] as Approval | string, paired[index]),
    })),
    removed: removed.map(({ definition }) => shown(String(fieldsOf(definition).name))),
    problems: problems.map(shown),
    approve: () => writeApprovals(project, folders, approvals),
  };
  if (!jailed) return review;
  return (await import("./jail-offers.js")).withJailOffers(review, hooks, snapshots, { ...place, ...config.settings });
}

function needsJail({ handler }: Hook): boolean {
  return handler.type === "command" || (handler.type === "wasm" && handler.grants.exec.length > 0);
}

function introduce(hook: Hook, project: string, jailed: boolean): Omit<HookReview, "files" | "status" | "changes"> {
  const { event, matcher, condition, scope, origin } = hook;
  const { what, powers } = describeHook(hook, project, jailed);
  const when = [event, matcher && `for ${matcher}`, condition && `if ${condition}`];
  return {
    name: shown(hook.name),
    when: shown([...when, scope && `in the ${scope.kind} ${scope.name}`].filter(Boolean).join(" ")),
    where: shown(`${relative(project, origin.file ?? origin.folder)}, ${origin.place}`),
    what: shown(what),
    powers: powers.map(shown),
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
