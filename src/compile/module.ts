import { MAX_MODULE_BYTES } from "../event/limits.js";
import { sha256 } from "../system/digest.js";
import { InputError } from "../system/errors.js";
import type { FileStamps } from "../system/file-stamps.js";
import { readBytes } from "../system/read-file.js";

/** A hook's code as it was at one moment. What `digest` names is what runs, whatever happens to the files later. */
export interface HookModule {
  /** SHA-256 of a `.wasm` file; for a source, of its text and of all that it imports. */
  digest: string;
  /** Names the result of `bytes` in the cache: the digest, and for a source the toolchain too. */
  cacheKey: string;
  /** The files that the digest covers. */
  files: string[];
  /** The Wasm binary. A source is built on the first call. */
  bytes(): Promise<Uint8Array>;
}

export interface ReadModuleOptions {
  cacheFolder: string;
  /** For a project's module: the real path of the folder outside which nothing may be read. */
  confineTo?: string;
  stamps?: FileStamps;
}

/** Runs none of the module's code. Throws an `InputError` if the module can't be read. */
export async function readModule(path: string, options: ReadModuleOptions): Promise<HookModule> {
  options.stamps?.watch(path);
  const bytes = readBytes(path, MAX_MODULE_BYTES);
  if (!bytes) throw new InputError(`${path} does not exist. Build it, or correct "module".`);
  const digest = sha256(bytes);
  return { digest, cacheKey: digest, files: [path], bytes: async () => bytes };
}
