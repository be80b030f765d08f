// Both follow links, and are false for a path that can't be looked at.
import { statSync } from "node:fs";
import { attempt } from "./errors.js";

export function isFile(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;
}

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false;
}
