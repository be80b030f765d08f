import type { PartReview } from "./parts/part-review.js";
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
export function describeReview({ project, jailed, hooks, parts, removed, problems }: TrustReview): string {
  const count = hooks.length === 1 ? "1 hook" : `${hooks.length || "no"} hooks`;
  const others =
    parts.length > 0 ? `, and ${parts.length} other ${parts.length === 1 ? "item" : "items"} to approve` : "";
  const notCovered = hooks.length + parts.length > 0 && !jailed ? [NOT_COVERED] : [];
  return [
    `${shown(project)} has ${count}${others}.`,
    ...hooks.map(describeOne),
    ...(parts.length > 0 ? [[jailed ? HELD_BACK : PASSED_ON, ...parts.flatMap(describePart)].join("\n")] : []),
    ...(removed.length > 0 ? [`Removed since your last approval: ${removed.join(", ")}`] : []),
    ...problems.map((problem) => `Problem: ${problem}`),
    ...notCovered,
  ].join("\n\n");
}

const NOT_COVERED =
  "An approval covers these definitions and the files listed. It does not cover what they load in other ways,\n" +
  "such as packages, package.json scripts or a Makefile.";

const PASSED_ON = "The agent gets these once you trust them. What they start runs as you, with no sandbox:";
const HELD_BACK = "The jail can't hold these, so they stay held back:";

function describePart({ what, where, value, files, status, why }: PartReview): string[] {
  return [
    `- [${STATUS[status]}] ${what} (${where})${value && `: ${value}`}`,
    ...(files.length > 0 ? [`  ${covers(files)}`] : []),
    ...(why ? [`  ${why}`] : []),
  ];
}

function covers(files: readonly string[]): string {
  const more = files.length > MAX_FILES_LISTED ? `, and ${files.length - MAX_FILES_LISTED} more` : "";
  return `Covers: ${files.slice(0, MAX_FILES_LISTED).join(", ")}${more}`;
}

function describeOne({ name, when, where, what, powers, files, status, changes }: HookReview, index: number): string {
  const lines = [
    `On ${when} (${where})`,
    what,
    ...powers.map((power) => `- ${power}`),
    ...(files.length > 0 ? [covers(files)] : []),
    ...changes.map((change) => `${status === "unreadable" ? "Why" : "Changed"}: ${change}`),
  ];
  return [`${index + 1}. [${STATUS[status]}] ${name}`, ...lines.map((line) => `   ${line}`)].join("\n");
}
