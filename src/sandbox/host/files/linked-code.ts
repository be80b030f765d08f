import { readdirSync } from "node:fs";
import { join } from "node:path";
import { foldPath, isProtectedPath } from "../../../../patterns/guarded-paths.js";
import { isInside } from "../../../../patterns/paths.js";
import { destinationOf } from "../../../system/destination.js";
import { attempt } from "../../../system/errors.js";
import type { GuestCall } from "../../guest-call.js";
import { SYSTEM_CALL_FUEL } from "./limits.js";

const MAX_DEPTH = 3;
const FUEL_PER_ENTRY = 100;

/** Large, and their links lead to data or to the workspace's own packages. */
const UNSEARCHED = new Set(["node_modules", ".venv", ".yarn", ".direnv", "objects", "refs", "logs", "worktrees"]);

/**
 * Where the protected files at the top of the workspace really are, as folded paths. If `.husky` is a link to
 * `shared/husky`, writing there changes git's hooks all the same.
 */
export function linkedCode(call: GuestCall, workspace: string): string[] {
  const found: string[] = [];
  const search = (folder: string, depth: number): void => {
    const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    call.charge(SYSTEM_CALL_FUEL + entries.length * FUEL_PER_ENTRY);
    for (const entry of entries) {
      if (depth === 0 && !isProtectedPath(entry.name)) continue;
      let path = join(folder, entry.name);
      if (entry.isSymbolicLink()) {
        call.charge(SYSTEM_CALL_FUEL);
        path = destinationOf(path);
        if (path === workspace || !isInside(workspace, path)) continue;
        found.push(foldPath(path));
      }
      if (!entry.isFile() && depth < MAX_DEPTH && !UNSEARCHED.has(entry.name)) search(path, depth + 1);
    }
  };
  search(workspace, 0);
  return found;
}
