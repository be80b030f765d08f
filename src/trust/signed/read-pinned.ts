import { join, relative } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import type { Hook, WasmHandler } from "../../config/hook.js";
import { MAX_MODULE_BYTES } from "../../event/limits.js";
import type { HookModule } from "../../sandbox/load/hook-module.js";
import { sha256 } from "../../system/digest.js";
import { InputError } from "../../system/errors.js";
import type { FileStamps } from "../../system/file-stamps.js";
import { checkoutsSharedWith } from "../../system/git-folders.js";
import { realPath } from "../../system/project.js";
import { readBytes } from "../../system/read-file.js";

/** Whether its entry is one that `add` writes: a `.wasm` with its digest and its source. */
export function isPinned(hook: Hook): hook is Hook<WasmHandler> {
  const { handler } = hook;
  return handler.type === "wasm" && Boolean(handler.from && handler.sha256) && handler.module.endsWith(".wasm");
}

/** A project's pinned module, if it has been downloaded. Git ignores those, so a worktree uses its repository's copy. */
export function readPinned(
  { module }: Pick<WasmHandler, "module">,
  project: string,
  stamps?: FileStamps,
): HookModule | undefined {
  for (const root of [project, ...checkoutsSharedWith(project)]) {
    const path = join(root, relative(project, module));
    stamps?.watch(path);
    if (!isInside(root, realPath(path))) {
      throw new InputError(`${path} leads outside the project, where a project's hook may not read. Move it inside.`);
    }
    const bytes = readBytes(path, MAX_MODULE_BYTES);
    if (!bytes) continue;
    const digest = sha256(bytes);
    return { digest, cacheKey: digest, files: [module], size: bytes.length, bytes: async () => bytes };
  }
  return undefined;
}
