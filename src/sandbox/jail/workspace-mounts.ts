import { dirname } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import type { HookCall } from "../hook-call.js";
import { changedFiles } from "./changed-files.js";
import { type Hiding, hideSecrets } from "./hiding.js";

/** What the jail hides of the workspace, and what it lets a program change. Paths are real. */
export interface Workspace extends Omit<Hiding, "barred"> {
  project: string;
  /** The files that the program may change. */
  files: string[];
}

export async function planWorkspace(
  project: string,
  { policy, event, folders }: HookCall,
  emptyFile: string,
): Promise<Workspace> {
  const { barred, judged, ...hiding } = await hideSecrets(project, policy.grants, folders, emptyFile);
  const files = changedFiles(event, project).filter((file) => !barred.some((path) => isInside(path, file)));
  const covered = new Set([project, ...hiding.holders, ...files.map((file) => dirname(file))]);
  return { ...hiding, project, files, judged: judged.filter((path) => covered.has(dirname(path))) };
}
