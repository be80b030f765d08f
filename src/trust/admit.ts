import type { CommandHandler, Handler, Hook, Problem, Settings } from "../config/hook.js";
import { type Grants, NO_GRANTS } from "../event/grants.js";
import type { HookModule } from "../sandbox/load/hook-module.js";
import type { FileStamps } from "../system/file-stamps.js";
import type { UserFolders } from "../system/user-folders.js";

/** A row of the trust table. */
export type Standing = "user" | "trusted" | "jailed" | "untrusted";

/** A hook as the trust rules let it run: its handler, timeout, limits and `onFailure` are those in force. */
export interface AdmittedHook<H extends Handler = Handler> extends Hook<H> {
  standing: Standing;
  /** What it is granted, as against what its handler asks for. */
  grants: Grants;
  /** Why it doesn't run, and the cure. */
  skipped?: string;
  /** For a project's approved Wasm hook: the very content that was checked against the trust store. */
  module?: HookModule;
  /** For a Node script that runs as Wasm: the handler as its config has it. */
  movedFrom?: CommandHandler;
}

export interface AdmitOptions {
  project?: string;
  settings: Settings;
  folders: UserFolders;
  /** Told of every file that the result depends on. */
  stamps: FileStamps;
  /** Gains what the user must hear although no hook is skipped for it, such as a damaged trust store. */
  problems?: Problem[];
}

/** Applies the trust table to each hook, keeping their order. Never throws over a hook. */
export async function admit(hooks: readonly Hook[], options: AdmitOptions): Promise<AdmittedHook[]> {
  const ofProject = hooks.filter((hook) => hook.origin.owner === "project");
  // A user with no project hooks and no scripts to move loads neither the store's schema nor the shell parser.
  const judged =
    ofProject.length > 0 ? await (await import("./admit-project.js")).admitProject(ofProject, options) : undefined;

  const admitted: AdmittedHook[] = [];
  for (const hook of hooks) {
    admitted.push(
      hook.origin.owner === "project" ? (judged?.get(hook) as AdmittedHook) : await admitOwn(hook, options),
    );
  }
  return admitted;
}

async function admitOwn(hook: Hook, options: AdmitOptions): Promise<AdmittedHook> {
  const { handler } = hook;
  const grants = handler.type === "wasm" ? handler.grants : NO_GRANTS;
  const admitted: AdmittedHook = { ...hook, standing: "user", grants };
  if (handler.type !== "command" || !options.settings.nodeScriptsAsWasm) return admitted;
  const moved = (await import("./move-to-wasm.js")).moveToWasm({ ...hook, handler }, options);
  return "whyNot" in moved ? admitted : { ...admitted, ...moved, grants: handler.grants };
}
