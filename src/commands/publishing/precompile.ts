import type { WasmHandler } from "../../config/hook.js";
import type { Place } from "../../config/place.js";
import { sourceOptionsOf } from "../../runners/wasm/guests.js";
import type { HookModule } from "../../sandbox/load/hook-module.js";
import { loadArtifact } from "../../sandbox/load/load.js";
import { sha256 } from "../../system/digest.js";
import { InputError, messageOf } from "../../system/errors.js";
import type { UserFolders } from "../../system/user-folders.js";
import { readModule } from "../../toolchain/module.js";
import type { AdmittedHook } from "../../trust/admit.js";

/** Compiles a hook into the cache, running none of it: one that can't run is refused now, and no event has to wait. */
export function precompile(binary: Uint8Array, origin: string, folders: UserFolders): Promise<void> {
  const digest = sha256(binary);
  const module = { digest, cacheKey: digest, files: [], size: binary.length, bytes: async () => binary };
  return compile(module, origin, folders, true);
}

/** Does for a hook in force what its first event would: a source is built, and the result compiled. */
export function precompileHook(hook: AdmittedHook<WasmHandler>, place: Place): Promise<void> {
  const { handler, policy } = hook;
  const module = hook.module ?? readModule(handler.module, sourceOptionsOf(hook, place));
  return compile(module, handler.module, place.folders, policy.rationed);
}

async function compile(
  module: HookModule | Promise<HookModule>,
  path: string,
  folders: UserFolders,
  untrusted: boolean,
): Promise<void> {
  const { signal } = new AbortController();
  try {
    await loadArtifact(await module, { path, cacheFolder: folders.cache, untrusted, signal, onMiss() {} });
  } catch (error) {
    throw new InputError(messageOf(error));
  }
}
