import { loadArtifact } from "../../sandbox/load/load.js";
import { sha256 } from "../../system/digest.js";
import { InputError, messageOf } from "../../system/errors.js";
import type { UserFolders } from "../../system/user-folders.js";

/** Compiles a hook into the cache, running none of it: one that can't run is refused now, and no event has to wait. */
export async function precompile(binary: Uint8Array, origin: string, folders: UserFolders): Promise<void> {
  const digest = sha256(binary);
  const module = { digest, cacheKey: digest, files: [], size: binary.length, bytes: async () => binary };
  const { signal } = new AbortController();
  try {
    await loadArtifact(module, { path: origin, cacheFolder: folders.cache, untrusted: true, signal, onMiss() {} });
  } catch (error) {
    throw new InputError(messageOf(error));
  }
}
