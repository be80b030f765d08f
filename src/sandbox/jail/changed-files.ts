import { lstatSync, realpathSync } from "node:fs";
import { relative } from "node:path";
import { isProtectedPath, isSecretPath } from "../../../patterns/guarded-paths.js";
import { isInside } from "../../../patterns/paths.js";
import type { Event } from "../../event/event.js";

const MAX_CHANGED_FILES = 200;

/** The real paths of the files that an edit has changed, and that a jailed hook may therefore change again. */
export function changedFiles(event: Event, project: string): string[] {
  // Before the tool has run, the user has yet to agree to any change.
  if (event.kind !== "postToolUse" || event.tool.kind !== "edit") return [];
  const named = new Set(event.tool.changes.map(({ path, movedTo }) => movedTo ?? path));
  return [...new Set([...named].slice(0, MAX_CHANGED_FILES).flatMap((path) => writableFile(path, project) ?? []))];
}

/** A link, hard or symbolic, would make some other file writable. */
function writableFile(path: string, project: string): string | undefined {
  try {
    const stats = lstatSync(path);
    const real = realpathSync.native(path);
    if (!stats.isFile() || stats.nlink > 1 || !isInside(project, real)) return undefined;
    const names = [real, path].filter((each) => isInside(project, each)).map((each) => relative(project, each));
    return names.some((name) => isProtectedPath(name) || isSecretPath(name)) ? undefined : real;
  } catch {
    return undefined;
  }
}
