// Builds hooks before an event needs them, so that none has to pass unjudged while it waits.
import type { WasmHandler } from "../../config/hook.js";
import { Pool } from "../../sandbox/pool/pool.js";
import { readyMadeName } from "../../system/ready-made.js";
import { startApart } from "../../system/start-apart.js";
import type { SourceOptions } from "../../toolchain/read-source.js";
import type { AdmittedHook } from "../../trust/admit.js";
import type { Surroundings } from "../runner.js";
import { guestFor, sourceOptionsOf } from "./guests.js";

type Where = Pick<Surroundings, "project" | "folders">;

export interface BuildOrder {
  cacheFolder: string;
  builds: { path: string; untrusted: boolean; options: SourceOptions }[];
}

/** Resolves once the work has begun. A hook that can't be built says so on its own event. */
export async function buildAhead(hooks: readonly AdmittedHook[], surroundings: Surroundings): Promise<void> {
  if (surroundings.oneShot) await buildApart(hooks, surroundings);
  else void loadInTurn(hooks.filter(needsBuild), surroundings);
}

/** Fills the cache from a process that outlives this one. */
export async function buildApart(hooks: readonly AdmittedHook[], where: Where): Promise<void> {
  const builds = hooks.filter(needsBuild).map((hook) => ({
    path: hook.handler.module,
    untrusted: hook.policy.rationed,
    options: sourceOptionsOf(hook, where),
  }));
  if (builds.length === 0) return;
  const order: BuildOrder = { cacheFolder: where.folders.cache, builds };
  // Without it, each event tries the build itself, and says so if that takes too long.
  await startApart("builder", order).catch(() => {});
}

/** One at a time, so that an event's own hooks wait for one other at most. */
async function loadInTurn(hooks: readonly AdmittedHook<WasmHandler>[], surroundings: Surroundings): Promise<void> {
  if (hooks.length === 0) return;
  const { closed } = Pool.during(surroundings.lifetime);
  let isClosed = false;
  surroundings.lifetime.onClose(() => {
    isClosed = true;
  });
  for (const hook of hooks) {
    if (!isClosed) await Promise.allSettled([guestFor(hook, { surroundings }, closed)]);
  }
}

function needsBuild(hook: AdmittedHook): hook is AdmittedHook<WasmHandler> {
  return hook.handler.type === "wasm" && !hook.skipped && !readyMadeName(hook.handler.module);
}
