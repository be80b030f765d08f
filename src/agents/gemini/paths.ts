import { existsSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";
import type { JsonObject } from "../../event/event.js";
import { attempt, InputError } from "../../system/errors.js";
import { nearbyFiles } from "../tools/nearby-files.js";
import type { Whereabouts } from "../tools/paths.js";

/** Gemini CLI lists 50, but passes over those that its settings and ignore files name. */
const MAX_SEARCHED_FOLDERS = 2_000;

export function pathsMeant(
  written: string,
  { cwd }: Whereabouts,
  tool: string,
  input: JsonObject,
): [string, ...string[]] {
  const text = withoutMention(written.replaceAll("\0", ""), cwd);
  const direct = decoded(resolve(cwd, text));
  if (tool !== "replace" || isAbsolute(written) || input.old_string === "") return [direct];

  // Here even a path that has become absolute counts from the workspace, and the one that is found is decoded again.
  const near = decoded(join(cwd, text));
  if (existsSync(near)) return [decoded(near)];
  const [first = direct, ...others] = searchFor(text, cwd).map(decoded);
  return [first, ...others];
}

/** `@a` is how a prompt mentions the file `a`, unless the `@` is part of a name that is there. */
function withoutMention(path: string, cwd: string): string {
  const rest = /^@[\\/]*([^\\/].*)$/s.exec(path)?.[1];
  if (rest === undefined || existsSync(resolve(cwd, path))) return path;
  return /^@[\\/]/.test(path) || !existsSync(resolve(cwd, path.split(/[\\/]/, 1)[0] as string)) ? rest : path;
}

/** It reads every path as if it came from a URL: `%2Eenv` is `.env`. */
function decoded(path: string): string {
  return path.includes("%") ? resolve(attempt(() => decodeURIComponent(path)) ?? path) : path;
}

/** Where a file to edit is missing, it edits the one in the workspace whose path ends so. */
function searchFor(path: string, cwd: string): string[] {
  const slashed = (each: string): string => each.replaceAll("\\", "/");
  const [name, end] = [`/${basename(path)}`, slashed(path)];
  const { paths, isWhole } = nearbyFiles(cwd, {
    maxFolders: MAX_SEARCHED_FOLDERS,
    withPackages: true,
    isWanted: (each) => each.endsWith(name) && slashed(each).endsWith(end),
  });
  if (paths.length > 0 || isWhole) return paths;
  throw new InputError(
    `Gemini CLI will search for the file to edit, and it is not in the first ${MAX_SEARCHED_FOLDERS} folders, so the edit could not be judged. Give the file's whole path.`,
  );
}
