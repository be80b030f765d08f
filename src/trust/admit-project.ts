import { join } from "node:path";
import type { Hook } from "../config/hook.js";
import { NO_GRANTS } from "../event/grants.js";
import { messageOf } from "../system/errors.js";
import { readyMadeName } from "../system/ready-made.js";
import type { AdmitOptions, AdmittedHook } from "./admit.js";
import { definitionOf } from "./definition.js";
import { fileState } from "./file-state.js";
import { withPolicy } from "./policy.js";
import { type Approval, readApprovals, type StoredTrust } from "./store.js";
import { skipUntrusted, UntrustedHooks } from "./untrusted.js";

const NOT_APPROVED = "It is a project's hook that you have not approved.";
const CHANGED = "It has changed since you approved it.";
const NEW = "It is new or has changed since you approved this project's hooks.";

/** The project's rows of the trust table. */
export async function admitProject(hooks: readonly Hook[], options: AdmitOptions): Promise<Map<Hook, AdmittedHook>> {
  const { project, folders, stamps, problems } = options;
  const stored: StoredTrust = project ? readApprovals(project, folders, stamps) : { approvals: [] };
  if (stored.fault) problems?.push({ file: stored.fault.file, message: stored.fault.message });
  const approvals = new Map(stored.approvals.map((approval) => [approval.definition, approval]));
  const unknown = stored.fault ? `The trust store ${stored.fault.file} ${stored.fault.state}.` : NOT_APPROVED;

  const admitted = new Map<Hook, AdmittedHook>();
  const untrusted = new UntrustedHooks(options);
  for (const hook of hooks) {
    try {
      const approval = approvals.size > 0 ? approvals.get(definitionOf(hook)) : undefined;
      const approved = approval
        ? project && (await admitApproved(hook, approval, project, options))
        : await admitByLevel(hook, options);
      if (approved) {
        admitted.set(hook, approved);
      } else if (options.settings.jailAllProjects && hook.handler.type === "command") {
        admitted.set(hook, withPolicy({ ...hook, handler: { ...hook.handler, grants: NO_GRANTS } }, "jailed"));
      } else {
        const why = approval ? CHANGED : approvals.size > 0 ? NEW : unknown;
        const each = await untrusted.admit(hook, why);
        // The user approved that this guard fails closed, and an edit to its files must not undo that.
        admitted.set(hook, approval ? { ...each, onFailure: hook.onFailure } : each);
        if (approval && !each.skipped) {
          const message = `The hook ${each.name} has changed since you approved it, and runs untrusted. Review it with \`barbless trust\`.`;
          problems?.push({ file: hook.origin.file, place: hook.origin.place, message });
        }
      }
    } catch (error) {
      admitted.set(hook, skipUntrusted(hook, `It can't be checked: ${messageOf(error)}`));
    }
  }
  return admitted;
}

/** A folder below the root has approvals of its own if they were imported, or given while it counted as the project. */
async function admitByLevel(hook: Hook, options: AdmitOptions): Promise<AdmittedHook | undefined> {
  const { level, ...origin } = hook.origin;
  if (level === undefined) return undefined;
  const written = definitionOf({ ...hook, origin });
  const { approvals } = readApprovals(level, options.folders, options.stamps);
  const approval = approvals.find(({ definition }) => definition === written);
  return approval && admitApproved(hook, approval, level, options);
}

/** `undefined` if the hook's content is no longer what was approved. */
async function admitApproved(
  hook: Hook,
  { standing, files, digest, accepted = [] }: Approval,
  project: string,
  { folders, stamps }: AdmitOptions,
): Promise<AdmittedHook | undefined> {
  const { handler } = hook;
  const isHashedBelow = (path: string, state: string): boolean =>
    state === digest && handler.type === "wasm" && join(project, path) === handler.module;
  // Comparing files first keeps a changed source, which may be made slow to bundle, from delaying anything.
  if (files.some(([path, state]) => !isHashedBelow(path, state) && fileState(project, path, stamps) !== state)) {
    return undefined;
  }

  if (handler.type === "wasm") {
    // Its code is not the project's, and stays approved when Barbless is upgraded.
    if (readyMadeName(handler.module)) return withPolicy(hook, standing);
    const { readModule } = await import("../toolchain/module.js");
    const reading = readModule(handler.module, { cacheFolder: folders.cache, confineTo: project, stamps });
    // The runner reads it again, as an untrusted hook's, and reports the fault.
    const module = await reading.catch(() => undefined);
    return module && module.digest === digest ? withPolicy({ ...hook, module }, standing) : undefined;
  }
  const admitted = withPolicy(hook, standing);
  admitted.policy.accepted = accepted;
  if (accepted.includes("transcript")) admitted.policy.grants = { ...admitted.policy.grants, transcript: true };
  if (!admitted.policy.jail || handler.type === "command" || handler.type === "unsupported") return admitted;
  const skipped = `The project's hooks are jailed, and a jail can't hold a hook of type ${handler.type}. \`barbless trust\` would let it run.`;
  return { ...admitted, skipped };
}
