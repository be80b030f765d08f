import { join } from "node:path";
import { sha256 } from "../system/digest.js";
import type { UserFolders } from "../system/user-folders.js";
import type { AdmittedHook } from "./admit.js";

/**
 * The hook's own lasting folder, which may not exist yet. It doesn't depend on the hook's content, event or place, so
 * it survives edits. Whatever a config chooses is hashed, and can't steer the path.
 */
export function privateFolderOf(hook: AdmittedHook, project: string | undefined, folders: UserFolders): string {
  const own = shortHash(JSON.stringify(lastingIdentity(hook)));
  if (hook.origin.owner === "user") return join(folders.data, "private", "user", own);
  // An approved hook may act on what it stored, so an unapproved one must not be able to leave anything for it.
  const shelf = hook.standing === "untrusted" ? "untrusted" : "approved";
  return join(folders.data, "private", "projects", shortHash(project ?? hook.origin.folder), shelf, own);
}

/** The name of a classic hook may be made from its place in the config, so what it runs stands for it. */
function lastingIdentity({ handler, name, movedFrom }: AdmittedHook): unknown[] {
  if (handler.type === "command") return ["command", handler.command, handler.args];
  if (handler.type !== "wasm") return [handler.type, name];
  if (movedFrom) return ["script", handler.module];
  // The path of an added module changes with its version.
  return handler.from ? ["added", name] : ["module", name, handler.module];
}

function shortHash(text: string): string {
  return sha256(text).slice(0, 32);
}
