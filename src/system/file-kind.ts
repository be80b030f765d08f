// All follow links, and are false for a path that can't be looked at.
import { accessSync, constants, statSync } from "node:fs";
import { attempt } from "./errors.js";

export function isFile(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;
}

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false;
}

/** A file that this process may run. */
export function isExecutable(path: string): boolean {
  return isFile(path) && attempt(() => accessSync(path, constants.X_OK) ?? true) === true;
}
