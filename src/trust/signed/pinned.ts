// A project's hook that `add` pinned, under the approval of its bytes or of its signer.

import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { omit } from "../../agents/values.js";
import type { Hook, WasmHandler } from "../../config/hook.js";
import { type AllowedGrants, grantsBeyond } from "../../event/grants.js";
import { DEFAULT_WASM_TIMEOUT_MS } from "../../event/limits.js";
import type { HookModule } from "../../sandbox/load/hook-module.js";
import { attempt } from "../../system/errors.js";
import type { FileStamps } from "../../system/file-stamps.js";
import { checkoutsSharedWith } from "../../system/git-folders.js";
import type { JsonObject } from "../../system/json.js";
import { definitionOf, fieldsOf } from "../definition.js";
import { areAsApproved } from "../shared.js";
import type { Approval } from "../store.js";
import { readPinned } from "./read-pinned.js";
import { isAtLeast, type Release, releaseOf } from "./release.js";

export interface Pinned {
  approval: Approval;
  /** Absent if it has not been downloaded. */
  module?: HookModule;
  /** In its absence, the newest release on this machine that the approval covers. */
  standIn?: { module: HookModule; version: string };
}

const MAX_STAND_INS = 10;
/** What follows from the release. The repository alone writes the rest, such as `config`, and nobody has signed that. */
const OF_RELEASE = ["module", "sha256", "from", "grants", "event", "matcher", "timeoutMs", "limits", "onFailure"];

/** The approval that covers a pinned hook, or would once its module is there. */
export async function findPinned(
  hook: Hook<WasmHandler>,
  approvals: readonly Approval[],
  project: string,
  stamps?: FileStamps,
): Promise<Pinned | undefined> {
  const { handler } = hook;
  const definition = definitionOf(hook);
  const now = fieldsOf(definition);
  const scriptsHold = (each: Approval): boolean =>
    areAsApproved({ ...each, files: each.files.filter(([, state]) => state !== each.digest) }, project, stamps);
  const exact = approvals.find((each) => each.definition === definition && scriptsHold(each));
  const bySigner = approvals.filter((each) => each.release && mayFollow(now, each) && scriptsHold(each));
  const approval = exact ?? bySigner[0];
  if (!approval) return undefined;

  const covering = (module: HookModule, release: Release | undefined): Approval | undefined =>
    release && bySigner.find((each) => covers(each, now, release, module.digest));
  const module = readPinned(handler, project, stamps);
  if (module) {
    if (module.digest !== handler.sha256) return undefined;
    const found = exact?.digest === module.digest ? exact : covering(module, await releaseOf(module));
    return found && { approval: found, module };
  }

  const found: Pinned = { approval };
  for (const path of bySigner.length > 0 ? othersBeside(handler.module, project) : []) {
    const other = attempt(() => readPinned({ module: path }, project, stamps));
    const release = other && (await releaseOf(other));
    if (release && covering(other, release) && isAtLeast(release.version, found.standIn?.version ?? release.version)) {
      found.standIn = { module: other, version: release.version };
    }
  }
  return found;
}

/** The approvals of an entry's very bytes, or of its signer for a hook of its name. With one, it is fetched unasked. */
export function approvalsOfPin({ name, sha256, signer }: JsonObject, approvals: readonly Approval[]): Approval[] {
  return approvals.filter(
    ({ definition, digest, release }) =>
      (digest && digest === sha256) || (release && release.signer === signer && fieldsOf(definition).name === name),
  );
}

/** All that can be told before the module is there. */
function mayFollow(now: JsonObject, { definition, release }: Approval): boolean {
  const before = fieldsOf(definition);
  return (
    now.signer === release?.signer &&
    isDeepStrictEqual(omit(now, OF_RELEASE), omit(before, OF_RELEASE)) &&
    grantsBeyond(now.grants as object, (before.grants ?? {}) as AllowedGrants).length === 0
  );
}

/** The same hook by the same key, and no older. When and how it runs is as approved, or as the new manifest says. */
function covers(approval: Approval, now: JsonObject, release: Release, digest: string): boolean {
  const { signer, name, version = "" } = approval.release ?? {};
  if (release.signer !== signer || release.name !== name || !isAtLeast(release.version, version)) return false;

  const rulesOf = ({ event, matcher, timeoutMs, limits, onFailure }: JsonObject): unknown[] => [
    [event, matcher || "*"],
    timeoutMs,
    limits,
    onFailure,
  ];
  const matcher = release.events?.[String(now.event)];
  const signed = rulesOf({
    ...{ event: matcher === undefined ? undefined : now.event, matcher, limits: release.limits ?? {} },
    timeoutMs: release.timeout === undefined ? DEFAULT_WASM_TIMEOUT_MS : Math.ceil(release.timeout * 1000),
    onFailure: release.onFailure ?? "continue",
  });
  const approved = rulesOf(fieldsOf(approval.definition));
  return rulesOf(now).every(
    (rule, index) =>
      isDeepStrictEqual(rule, approved[index]) ||
      (digest !== approval.digest && isDeepStrictEqual(rule, signed[index])),
  );
}

/** The other stored versions of a module, which `add` names NAME-DIGEST.wasm. Of many, those downloaded last. */
function othersBeside(module: string, project: string): string[] {
  const stemOf = (name: string): string => name.replace(/-[\da-f]{12}\.wasm$/, "");
  const folder = relative(project, dirname(module));
  const found = [project, ...checkoutsSharedWith(project)].flatMap((root) =>
    (attempt(() => readdirSync(join(root, folder))) ?? [])
      .filter((name) => stemOf(name) === stemOf(basename(module)))
      .map((name) => ({ name, time: attempt(() => statSync(join(root, folder, name)).mtimeMs) ?? 0 })),
  );
  const names = new Set(found.sort((a, b) => b.time - a.time).map(({ name }) => name));
  return [...names].slice(0, MAX_STAND_INS).map((name) => join(project, folder, name));
}
