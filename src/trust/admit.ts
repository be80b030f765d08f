import type { HookModule } from "../compile/module.js";
import type { Handler, Hook, Settings } from "../config/hook.js";
import { type Grants, NO_GRANTS } from "../event/grants.js";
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
  /** For a project's Wasm hook: the very content that was checked against the trust store. */
  module?: HookModule;
}

export interface AdmitOptions {
  project?: string;
  settings: Settings;
  folders: UserFolders;
  /** Told of every file that the result depends on. */
  stamps: FileStamps;
}

/** Applies the trust table to each hook, keeping their order. Never throws over a hook. */
export async function admit(hooks: readonly Hook[], _options: AdmitOptions): Promise<AdmittedHook[]> {
  return hooks.map((hook) => {
    if (hook.origin.owner === "project") {
      return { ...hook, standing: "untrusted", grants: NO_GRANTS, skipped: "The project is not trusted." };
    }
    return { ...hook, standing: "user", grants: hook.handler.type === "wasm" ? hook.handler.grants : NO_GRANTS };
  });
}
