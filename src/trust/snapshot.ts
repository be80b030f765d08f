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
import { scriptFilesOf } from "./scripts/script-files.js";
import { isPinned, readPinned } from "./signed/read-pinned.js";
import { releaseOf } from "./signed/release.js";
import type { Approval } from "./store.js";

/** A hook's content as it is now, with its `release` if it is signed. Runs none of it, and throws if some can't be read. */
export async function snapshotOf(
  hook: Hook,
  standing: Approval["standing"],
  project: string,
  folders: UserFolders,
): Promise<Approval> {
  const { handler } = hook;
  const pinned = isPinned(hook) ? readPinned(hook.handler, project) : undefined;
  if (isPinned(hook) && !pinned)
    throw new InputError("Its pinned module has not been downloaded. Run `barbless fetch`.");
  const module =
    pinned ??
    (handler.type === "wasm" && !readyMadeName(handler.module)
      ? await readModule(handler.module, { cacheFolder: folders.cache, confineTo: project })
      : undefined);
  const scripts = commandsOf(hook).flatMap((command) => scriptFilesOf(command, project, folders.home));
  const files = [...new Set([...(module?.files ?? []), ...scripts])]
    .filter((path) => isInside(project, path))
    .map((path): [string, string] => [
      relative(project, path),
      pinned?.files.includes(path) ? pinned.digest : fileState(project, relative(project, path)),
    ]);

  const unreadable = files.find(([, state]) => state === UNREADABLE);
  if (unreadable) {
    throw new InputError(`${unreadable[0]} is no readable, regular file of at most ${MAX_MODULE_BYTES / MIB} MiB.`);
  }
  const found = pinned && (await releaseOf(pinned));
  const isAsPinned = handler.type === "wasm" && handler.signer === found?.signer && handler.sha256 === pinned?.digest;
  const release = found && isAsPinned ? { signer: found.signer, name: found.name, version: found.version } : undefined;
  return { standing, definition: definitionOf(hook), files, digest: module?.digest, release };
}

/** A Wasm hook's `exec` grants name scripts just as a command does. */
function commandsOf(hook: Hook): Hook<CommandHandler>[] {
  const { handler } = hook;
  if (handler.type === "command") return [{ ...hook, handler }];
  if (handler.type !== "wasm") return [];
  const { grants } = handler;
  return grants.exec.map((command) => ({ ...hook, dialect: COMMON, handler: { type: "command", command, grants } }));
}
