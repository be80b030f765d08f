import { cpSync, existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { safeName } from "../system/digest.js";
import { readyMadeName } from "../system/ready-made.js";
import type { UserFolders } from "../system/user-folders.js";
import type { AdmittedHook } from "./admit.js";

/**
 * The hook's own lasting folder, which may not exist yet. It doesn't depend on the hook's content, event or place, so
 * it survives edits. Whatever a config chooses is hashed, and can't steer the path.
 */
export function privateFolderOf(hook: AdmittedHook, project: string | undefined, folders: UserFolders): string {
  const own = safeName(JSON.stringify(lastingIdentity(hook)));
  if (!hook.policy.tiedToProject) return join(folders.data, "private", hook.policy.standing, own);
  // An approved hook may act on what it stored, so an unapproved one must not be able to leave anything for it.
  const shelf = hook.policy.standing === "untrusted" ? "untrusted" : "approved";
  return join(folders.data, "private", "projects", safeName(project ?? hook.origin.folder), shelf, own);
}

/**
 * Where a Wasm hook's `home/` and `tmp/` lie. Scripts that were written as commands expect one home between them, as
 * when one leaves a file for another to act on. So they share one with those of the same owner, project and approval.
 */
export function filesFolderOf(hook: AdmittedHook, privateFolder: string): string {
  if (!hook.movedFrom) return privateFolder;
  const shared = sharedFolderOf(privateFolder);
  for (const name of ["home", "tmp"]) moveIntoShared(join(privateFolder, name), join(shared, name));
  return shared;
}

export function sharedFolderOf(privateFolder: string): string {
  return join(dirname(privateFolder), "scripts");
}

/** Takes in what a script stored in a folder of its own. That stays, renamed, since another may have had a name first. */
function moveIntoShared(own: string, shared: string): void {
  if (!existsSync(own)) return;
  try {
    mkdirSync(shared, { recursive: true, mode: 0o700 });
    cpSync(own, shared, { recursive: true, force: false, preserveTimestamps: true });
    renameSync(own, `${own}-unshared-${Date.now()}`);
  } catch {
    // Another process is doing the same, or the disk is full. What is still there is taken at the next load.
  }
}

/** The name of a classic hook may be made from its place in the config, so what it runs stands for it. */
function lastingIdentity({ handler, name, movedFrom }: AdmittedHook): unknown[] {
  if (handler.type === "command") return ["command", handler.command, handler.args];
  if (handler.type !== "wasm") return [handler.type, name];
  if (movedFrom) return ["script", handler.module];
  // The path of an added module changes with its version.
  return handler.from || readyMadeName(handler.module) ? ["added", name] : ["module", name, handler.module];
}
