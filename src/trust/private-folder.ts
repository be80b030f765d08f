import { join } from "node:path";
import { sha256 } from "../system/digest.js";
import type { UserFolders } from "../system/user-folders.js";
import type { AdmittedHook } from "./admit.js";

/**
 * The hook's own lasting folder, which may not exist yet. It follows the hook's name and module path, not its content,
 * event or place, so it survives edits. Whatever a config chooses is hashed, and can't steer the path.
 */
export function privateFolderOf(hook: AdmittedHook, project: string | undefined, folders: UserFolders): string {
  const { handler, name, origin, standing } = hook;
  // The path of an added module changes with its version.
  const module = handler.type === "wasm" && !handler.from ? handler.module : "";
  const own = shortHash(JSON.stringify([name, module]));
  if (origin.owner === "user") return join(folders.data, "private", "user", own);
  // An approved hook may act on what it stored, so an unapproved one must not be able to leave anything for it.
  const shelf = standing === "untrusted" ? "untrusted" : "approved";
  return join(folders.data, "private", "projects", shortHash(project ?? origin.folder), shelf, own);
}

function shortHash(text: string): string {
  return sha256(text).slice(0, 32);
}
