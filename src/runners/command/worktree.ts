import { join, relative } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { plainLine } from "../../system/plain-text.js";
import { fileState } from "../../trust/file-state.js";
import { scriptFilesOf } from "../../trust/scripts/script-files.js";
import type { CommandHook } from "./index.js";

/** Stands for the worktree, to learn which scripts a hook finds from its working folder. */
const ELSEWHERE = ".barbless-worktree";

/** Why a project's hook must not run in a worktree: there its relative paths would lead to scripts that are not approved. */
export function whyNotIn(tree: string, hook: CommandHook, project: string, home: string): string | undefined {
  const start = join(project, ELSEWHERE);
  const differs = (name: string): boolean => fileState(tree, name) !== fileState(project, name);
  const found = scriptFilesOf(hook, project, home, start).filter((path) => isInside(start, path));
  const direct = found.map((path) => relative(start, path));
  const isThere = (name: string): boolean => [tree, project].some((root) => fileState(root, name) !== "absent");
  if (!direct.some(isThere)) return undefined;
  const changed = [...direct, ...scriptFilesOf(hook, project, home).map((path) => relative(project, path))].find(
    differs,
  );
  return (
    changed &&
    `It ran in the project's root, and not in the worktree ${plainLine(tree, 200)}, whose ${plainLine(changed, 200)} ` +
      "is not the one that you approved. Make the two the same, or start the agent in the worktree."
  );
}
