import type { CommandHandler, Handler, Hook, Problem, Reminder, Restrictions, Settings } from "../config/hook.js";
import type { Policy } from "../event/policy.js";
import type { HookModule } from "../sandbox/load/hook-module.js";
import type { FileStamps } from "../system/file-stamps.js";
import type { UserFolders } from "../system/user-folders.js";
import type { ScriptStart } from "../toolchain/records.js";
import { standingOf, withPolicy } from "./policy.js";
import type { Around } from "./scripts/thin-shell.js";

/** A hook as the trust rules let it run: its handler, timeout, limits and `onFailure` are those in force. */
export interface AdmittedHook<H extends Handler = Handler> extends Hook<H> {
  policy: Policy;
  /** Why it doesn't run, and the cure. */
  skipped?: string;
  /** For a project's approved Wasm hook: the very content that was checked against the trust store. */
  module?: HookModule;
  /** For a Node script that runs as Wasm: the handler as its config has it. */
  movedFrom?: CommandHandler;
  /** For the same: what its command does around it, and tells its build. */
  script?: Around & { start: ScriptStart };
}

export interface AdmitOptions {
  project?: string;
  settings: Settings;
  restrictions?: Restrictions;
  folders: UserFolders;
  /** Told of every file that the result depends on. */
  stamps: FileStamps;
  /** Gains what the user must hear although no hook is skipped for it, such as a damaged trust store. */
  problems?: Problem[];
  /** Gains what the user must hear on each call that it affects. */
  reminders?: Reminder[];
}

/** Applies the trust table to each hook, keeping their order. Never throws over a hook. */
export async function admit(hooks: readonly Hook[], options: AdmitOptions): Promise<AdmittedHook[]> {
  const ofProject = hooks.filter(needsApproval);
  // A user with no project hooks and no scripts to move loads neither the store's schema nor the shell parser.
  const judged =
    ofProject.length > 0 ? await (await import("./admit-project.js")).admitProject(ofProject, options) : undefined;

  const admitted: AdmittedHook[] = [];
  for (const hook of hooks) {
    admitted.push(needsApproval(hook) ? (judged?.get(hook) as AdmittedHook) : await admitOwn(hook, options));
  }
  const { restrictions } = options;
  return restrictions ? (await import("./restrict.js")).restrict(admitted, restrictions, options) : admitted;
}

export function needsApproval(hook: Hook): boolean {
  return standingOf(hook) === "untrusted";
}

export function isApprovable(hook: Hook): boolean {
  return needsApproval(hook) && hook.handler.type !== "unsupported";
}

async function admitOwn(hook: Hook, options: AdmitOptions): Promise<AdmittedHook> {
  // No setting of the user's changes how it runs.
  if (hook.origin.owner === "organisation") return withPolicy(hook, "organisation");
  const { handler } = hook;
  if (handler.type !== "command" || !(hook.asWasm ?? options.settings.nodeScriptsAsWasm))
    return withPolicy(hook, standingOf(hook));
  const moved = (await import("./scripts/move-to-wasm.js")).moveToWasm({ ...hook, handler }, options);
  return withPolicy("whyNot" in moved ? hook : { ...hook, ...moved }, standingOf(hook));
}
