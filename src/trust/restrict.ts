// Holds users' and projects' hooks to what their organisation allows.
import { ORGANISATION_FILE } from "../config/files/organisation.js";
import type { Restrictions } from "../config/hook.js";
import { type Grants, grantsBeyond } from "../event/grants.js";
import type { HookModule } from "../sandbox/load/hook-module.js";
import { messageOf } from "../system/errors.js";
import { plainLine } from "../system/plain-text.js";
import { readyMadeName } from "../system/ready-made.js";
import type { AdmitOptions, AdmittedHook } from "./admit.js";
import { CodeAllowance } from "./code-allowance.js";
import { releaseOf } from "./signed/release.js";

interface Subject {
  grants: Partial<Grants>;
  /** A key whose signature holds. */
  signer?: string | null;
  isReadyMade?: boolean;
}

/** Why the organisation doesn't allow a Wasm hook, if it doesn't. */
export function whyRestricted({ grants, signer, isReadyMade }: Subject, limits: Restrictions): string | undefined {
  const { allowedGrants, allowedSigners } = limits;
  const beyond = allowedGrants ? grantsBeyond(grants, allowedGrants) : [];
  if (beyond.length > 0) return forbids(`the grant ${plainLine(beyond.join(", "), 200)}`, "allowedGrants");
  if (!allowedSigners || isReadyMade || (signer && allowedSigners.includes(signer))) return undefined;
  return forbids(signer ? `the signer ${signer}` : "a hook that is not signed", "allowedSigners");
}

/** The same hooks, with those skipped that the organisation doesn't allow. */
export async function restrict(
  hooks: readonly AdmittedHook[],
  limits: Restrictions,
  { project, folders, stamps }: AdmitOptions,
): Promise<AdmittedHook[]> {
  const allowance = new CodeAllowance();
  const judge = async (hook: AdmittedHook): Promise<AdmittedHook> => {
    const { handler, policy } = hook;
    // A classic hook has no signature, and running free it has every power. It would be the way around both limits.
    if (handler.type !== "wasm" || hook.movedFrom) {
      const skipped = limits.allowClassicHooks
        ? whyRestricted(policy, { ...limits, allowedSigners: undefined })
        : forbids("classic hooks", "allowClassicHooks");
      return { ...hook, skipped };
    }
    const isReadyMade = readyMadeName(handler.module) !== undefined;
    if (isReadyMade || !limits.allowedSigners) {
      return { ...hook, skipped: whyRestricted({ grants: policy.grants, isReadyMade }, limits) };
    }
    const { readModule } = await import("../toolchain/module.js");
    const confineTo = policy.tiedToProject ? project : undefined;
    const read = (): Promise<HookModule> =>
      readModule(handler.module, { cacheFolder: folders.cache, confineTo, stamps });
    // What runs is what was checked.
    const module = hook.module ?? (await (policy.rationed ? allowance.read(handler.module, read) : read()));
    const signer = (await releaseOf(module))?.signer;
    return { ...hook, module, skipped: whyRestricted({ grants: policy.grants, signer }, limits) };
  };

  const judged: AdmittedHook[] = [];
  for (const hook of hooks) {
    const cure = "from" in hook.handler ? " `barbless fetch` gets a pinned hook, and with --user one of yours." : "";
    const unchecked = (error: unknown): AdmittedHook => ({
      ...hook,
      skipped: `Its signer can't be checked: ${messageOf(error)}${cure}`,
    });
    judged.push(hook.skipped || hook.origin.owner === "organisation" ? hook : await judge(hook).catch(unchecked));
  }
  return judged;
}

function forbids(what: string, key: keyof Restrictions): string {
  return `Your organisation doesn't allow ${what} ("${key}" in ${ORGANISATION_FILE}). Ask its administrator.`;
}
