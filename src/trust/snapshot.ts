import { relative } from "node:path";
import { isInside } from "../../patterns/paths.js";
import { COMMON } from "../agents/profiles.js";
import type { CommandHandler, Hook } from "../config/hook.js";
import { MAX_MODULE_BYTES } from "../event/limits.js";
import { InputError } from "../system/errors.js";
import { readyMadeName } from "../system/ready-made.js";
import { MIB } from "../system/units.js";
import type { UserFolders } from "../system/user-folders.js";
import { readModule } from "../toolchain/module.js";
import { definitionOf } from "./definition.js";
import { fileState, UNREADABLE } from "./file-state.js";
import { scriptFilesOf } from "./script-files.js";
import type { Approval } from "./store.js";

/** A hook's content as it is now. Runs none of its code, and throws if some of it can't be read. */
export async function snapshotOf(
  hook: Hook,
  standing: Approval["standing"],
  project: string,
  folders: UserFolders,
): Promise<Approval> {
  const { handler } = hook;
  const module =
    handler.type === "wasm" && !readyMadeName(handler.module)
      ? await readModule(handler.module, { cacheFolder: folders.cache, confineTo: project })
      : undefined;
  const scripts = commandsOf(hook).flatMap((command) => scriptFilesOf(command, project, folders.home));
  const files = [...new Set([...(module?.files ?? []), ...scripts])]
    .filter((path) => isInside(project, path))
    .map((path): [string, string] => [relative(project, path), fileState(project, relative(project, path))]);

  const unreadable = files.find(([, state]) => state === UNREADABLE);
  if (unreadable) {
    throw new InputError(`${unreadable[0]} is no readable, regular file of at most ${MAX_MODULE_BYTES / MIB} MiB.`);
  }
  return { standing, definition: definitionOf(hook), files, digest: module?.digest };
}

/** A Wasm hook's `exec` grants name scripts just as a command does. */
function commandsOf(hook: Hook): Hook<CommandHandler>[] {
  const { handler } = hook;
  if (handler.type === "command") return [{ ...hook, handler }];
  if (handler.type !== "wasm") return [];
  const { grants } = handler;
  return grants.exec.map((command) => ({ ...hook, dialect: COMMON, handler: { type: "command", command, grants } }));
}
