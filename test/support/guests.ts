import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildHook } from "../../src/commands/publishing/build-hook.js";
import { sha256 } from "../../src/system/digest.js";
import { replaceFile } from "../../src/system/replace-file.js";
import { SHARED_CACHE } from "./world.js";

const FOLDER = join(SHARED_CACHE, "guests");

/**
 * The path of a built typed hook or Node script, from its file or from its text (TypeScript, which may import this
 * project's packages; its errors name `guest.ts`). Builds are cached by all that goes into them, the SDK included.
 */
export async function buildGuest(sourceOrPath: string) {
  const source = existsSync(sourceOrPath)
    ? sourceOrPath
    : keep(join(FOLDER, sha256(sourceOrPath), "guest.ts"), sourceOrPath);
  const { bytes } = await buildHook(source, { cacheFolder: join(SHARED_CACHE, "barbless") });
  return keep(join(FOLDER, sha256(bytes), "guest.wasm"), bytes);
}

/** The path is named after the content, so a file that is there is right. */
function keep(path: string, content: string | Uint8Array) {
  if (!existsSync(path)) replaceFile(path, content);
  return path;
}
