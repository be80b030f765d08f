import type { HookReview, TrustReview } from "./review.js";
import { shown } from "./wording.js";

const MAX_FILES_LISTED = 12;
const STATUS: Record<HookReview["status"], string> = {
  new: "new",
  changed: "changed",
  unchanged: "unchanged",
  unreadable: "can't be approved",
};

/** A review as `barbless trust` prints it. */
export function describeReview({ project, jailed, hooks, removed, problems }: TrustReview): string {
  const count = hooks.length === 1 ? "1 hook" : `${hooks.length || "no"} hooks`;
  const notCovered = hooks.length > 0 && !jailed ? [NOT_COVERED] : [];
  return [
    `${shown(project)} has ${count}.`,
    ...hooks.map(describeOne),
    ...(removed.length > 0 ? [`Removed since your last approval: ${removed.join(", ")}`] : []),
    ...problems.map((problem) => `Problem: ${problem}`),
    ...notCovered,
  ].join("\n\n");
}

const NOT_COVERED =
  "An approval covers these definitions and the files listed. It does not cover what they load in other ways,\n" +
  "such as packages, package.json scripts or a Makefile.";

function describeOne({ name, when, where, what, powers, files, status, changes }: HookReview, index: number): string {
  const more = files.length > MAX_FILES_LISTED ? `, and ${files.length - MAX_FILES_LISTED} more` : "";
  const lines = [
    `On ${when} (${where})`,
    what,
    ...powers.map((power) => `- ${power}`),
    ...(files.length > 0 ? [`Covers: ${files.slice(0, MAX_FILES_LISTED).join(", ")}${more}`] : []),
    ...changes.map((change) => `${status === "unreadable" ? "Why" : "Changed"}: ${change}`),
  ];
  return [`${index + 1}. [${STATUS[status]}] ${name}`, ...lines.map((line) => `   ${line}`)].join("\n");
}
