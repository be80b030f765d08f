import { chmodSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../system/errors.js";
import { type Environment, userFolders } from "../system/user-folders.js";

/** Each server has a folder whose name starts so. All else that leads to a server is a link to one. */
export const PIPES_PREFIX = "pipes-";
/** With the name of some surroundings: the server that was elected for them. */
export const ELECTED_PREFIX = "for-";
/** With an agent's process id: the server that its clients try. */
export const PARENT_PREFIX = "parent-";
/** The server that any other client tries. */
export const CURRENT = "current";

/**
 * Where the user's servers live, made private if it isn't. It is not under /tmp, which agents' sandboxes let the
 * model write to: whoever can call a server can have it run hooks.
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

export function electedLinks(folder: string): string[] {
  return readdirSync(folder).flatMap((name) => (name.startsWith(ELECTED_PREFIX) ? join(folder, name) : []));
}

/** Makes the link `name` lead to a server's pipes, in one step. */
export function linkTo(pipes: string, name: string): void {
  const draft = join(pipes, `link-${process.pid}`);
  rmSync(draft, { force: true });
  symlinkSync(basename(pipes), draft);
  renameSync(draft, join(dirname(pipes), name));
}
