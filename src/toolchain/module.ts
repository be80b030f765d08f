import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isInside } from "../../patterns/paths.js";
import { MAX_MODULE_BYTES } from "../event/limits.js";
import { CompiledCache } from "../sandbox/load/cache.js";
import type { HookModule } from "../sandbox/load/hook-module.js";
import { sha256 } from "../system/digest.js";
import { InputError } from "../system/errors.js";
import { readBytes } from "../system/read-file.js";
import { readyMadeFault, readyMadeName, readyMadeSource } from "../system/ready-made.js";
import { readSource, type SourceOptions } from "./read-source.js";

const SOURCE_NAME = /\.[cm]?[jt]s$/;
const WASM_MAGIC = "\0asm";

/** Runs none of the module's code. Throws an `InputError` if the module can't be read. */
export async function readModule(path: string, options: SourceOptions): Promise<HookModule> {
  const name = readyMadeName(path);
  if (name) return readReadyMade(name, options);
  const { confineTo, stamps, start } = options;
  if (start?.inline !== undefined) return readAsSource(path, options);
  stamps?.watch(path);
  const absent = (): Error => new InputError(`${path} does not exist. Build it, or correct "module".`);
  if (!existsSync(path)) throw absent();
  if (confineTo !== undefined && !isInside(confineTo, realpathSync.native(path))) {
    throw new InputError(`${path} leads outside the project, where a project's hook may not read. Move it inside.`);
  }

  if (!SOURCE_NAME.test(path)) {
    const bytes = readBytes(path, MAX_MODULE_BYTES);
    if (!bytes) throw absent();
    if (path.endsWith(".wasm") || bytes.toString("latin1", 0, WASM_MAGIC.length) === WASM_MAGIC) {
      const digest = sha256(bytes);
      return { digest, cacheKey: digest, files: [path], size: bytes.length, bytes: async () => bytes };
    }
  }
  return readAsSource(path, options);
}

async function readAsSource(path: string, options: SourceOptions): Promise<HookModule> {
  const { digest, cacheKey, files, size, build } = await readSource(resolve(path), options);
  return { digest, cacheKey, files, size, bytes: async (signal) => (await build(signal)).component };
}

/** Its code is Barbless's own, so it is read from the package even for a project, and has no files there. */
async function readReadyMade(name: string, options: SourceOptions): Promise<HookModule> {
  const fault = readyMadeFault(name);
  if (fault) throw new InputError(`${fault} Correct "module", or upgrade Barbless.`);
  const fromSource = (): Promise<HookModule> => readModule(readyMadeSource(name), { ...options, confineTo: undefined });
  // The source is built only in a checkout that has changed since its last build, or if the package is damaged.
  const { cacheFolder } = options;
  const shipped = cacheFolder && new CompiledCache(cacheFolder, "readyMade").read("hooks", name);
  if (!shipped) return { ...(await fromSource()), files: [] };
  return { ...shipped, files: [], bytes: async (signal) => (await fromSource()).bytes(signal) };
}
