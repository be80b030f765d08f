import { chmodSync, lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../system/errors.js";
import { type Environment, userFolders } from "../system/user-folders.js";

/** The link, in the server's folder, to the pipes of the server that takes new calls. */
export const CURRENT = "current";

/**
 * Where the user's server lives, made private if it isn't. It is not under /tmp, which agents' sandboxes let the
 * model write to: whoever can call the server can have it run hooks.
 */
export function serverFolder(env: Environment): string {
  const folder = join(userFolders(env).state, "server");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) {
    throw new InputError(`${folder} is not a folder of your own, so no server may live there. Remove it.`);
  }
  if (stats.mode & 0o077) chmodSync(folder, 0o700);
  return folder;
}
