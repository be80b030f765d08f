import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { MAX_MODULE_BYTES } from "../../../event/limits.js";
import { InputError, messageOf } from "../../../system/errors.js";
import { readBytes } from "../../../system/read-file.js";
import { type Environment, userFolders } from "../../../system/user-folders.js";

const IN_A_FOLDER = ["hook.ts", "hook.js", "hook.wasm"];

/** The binary of a `.wasm` file, or of a source or a hook's folder, which is built. */
export async function readLocalHook(path: string, env: Environment): Promise<Uint8Array> {
  const file = hookFileAt(path);
  if (!/\.[cm]?[jt]s$/.test(file)) return readBytes(file, MAX_MODULE_BYTES) as Buffer;
  const { buildHook } = await import("../build-hook.js");
  const built = await buildHook(file, { cacheFolder: userFolders(env).cache }).catch((error: unknown) => {
    throw new InputError(messageOf(error));
  });
  return built.bytes;
}

/** The file itself, or the hook in a folder. */
export function hookFileAt(path: string): string {
  if (!existsSync(path)) throw new InputError(`${path} does not exist. Check the path.`);
  if (!statSync(path).isDirectory()) return path;
  const file = IN_A_FOLDER.map((name) => join(path, name)).find((each) => existsSync(each));
  if (!file) throw new InputError(`${path} has none of ${IN_A_FOLDER.join(", ")}. Name the hook's file.`);
  return file;
}
