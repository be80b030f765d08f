import { type Dirent, readdirSync, statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { foldPath, isSecretPath } from "../../patterns/guarded-paths.js";
import { codeOf } from "./errors.js";

/** What a walk finds, by paths relative to the workspace. No link is followed. */
export interface Walk {
  folders: string[];
  /** Folders that can't be listed, although files in them may open by name. */
  closed: string[];
  /** By their own names, or by that of a folder above. */
  secretFiles: string[];
  /** Only the outermost. */
  secretFolders: string[];
  links: string[];
  /** Sockets, pipes and devices. */
  special: string[];
  /** Each `.git`, of whatever kind. The walk passes over the objects, refs and logs in one. */
  gits: string[];
}

/** Work that stops after each folder, with the number of entries that it had if it is one of the project's own. */
export type Steps<Result> = Generator<number, Result>;

interface Listing {
  ino: number;
  ctimeMs: number;
  size: number;
  isSecret: boolean;
  notable: [kind: Exclude<keyof Walk, "closed" | "secretFolders">, path: string][];
}

const PACKAGES = /(?:^|\/)(?:node_modules|site-packages|__pycache__)(?:\/|$)/;
const GIT_BULK = /(?:^|\/)\.git\/(?:.*\/)?(?:objects|refs|logs|rr-cache)$/s;
/** The coarsest clock of a file system. A folder that changed within it could change again and show the same time. */
export const SETTLED_MS: number = 2_000;
const MAX_REMEMBERED = 200_000;
const TURN_MS = 5;

const remembered = new Map<string, Map<string, Listing>>();

/** Whether a path is or lies in a folder that is large, and filled by tools rather than by the user. */
export function isInPackages(path: string): boolean {
  return PACKAGES.test(path);
}

/** Looks at each folder every time, but lists it again only if it has changed. */
export function* walkWorkspace(root: string, withPackages: boolean): Steps<Walk> {
  const walk: Walk = { folders: [], closed: [], secretFiles: [], secretFolders: [], links: [], special: [], gits: [] };
  if ([...remembered.values()].reduce((sum, { size }) => sum + size, 0) > MAX_REMEMBERED) remembered.clear();
  const known = remembered.get(root) ?? new Map<string, Listing>();
  remembered.set(root, known);

  const ahead: [folder: string, inSecret: boolean, inPackages: boolean][] = [["", false, false]];
  for (const [folder, inSecret, inPackages] of ahead) {
    const listing = listingOf(root, folder, inSecret, known);
    walk[listing ? "folders" : "closed"].push(folder);
    if (!listing) continue;
    if (listing.isSecret && !inSecret) walk.secretFolders.push(folder);
    for (const [kind, path] of listing.notable) {
      const isPackages = kind === "folders" && (inPackages || isInPackages(path));
      if (kind !== "folders") walk[kind].push(path);
      else if (withPackages || !isPackages) ahead.push([path, listing.isSecret, isPackages]);
    }
    yield inPackages || listing.isSecret ? 0 : listing.size;
  }
  return walk;
}

/** Takes all the steps, and lets other events have the thread between them. `onStep` may throw to end the work. */
export async function inTurns<Result>(steps: Steps<Result>, onStep: (entries: number) => void): Promise<Result> {
  for (let turnEnd = performance.now() + TURN_MS; ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    onStep(step.value);
    if (performance.now() < turnEnd) continue;
    await nextTurn();
    turnEnd = performance.now() + TURN_MS;
  }
}

function listingOf(root: string, folder: string, inSecret: boolean, known: Map<string, Listing>): Listing | undefined {
  try {
    const { ino, ctimeMs } = statSync(`${root}/${folder}`);
    const old = known.get(folder);
    if (old?.ino === ino && old.ctimeMs === ctimeMs) return old;
    const isSettled = Date.now() - ctimeMs > SETTLED_MS;
    const listing = {
      ino,
      ctimeMs,
      ...sort(folder, readdirSync(`${root}/${folder}`, { withFileTypes: true }), inSecret),
    };
    if (isSettled) known.set(folder, listing);
    return listing;
  } catch (error) {
    const code = codeOf(error) ?? "";
    // A name that isn't UTF-8 only looks as if it were gone.
    if (["EACCES", "EPERM", "ENAMETOOLONG"].includes(code) || folder.includes("\uFFFD")) return undefined;
    if (["ENOENT", "ENOTDIR"].includes(code)) return { ino: 0, ctimeMs: 0, size: 0, isSecret: false, notable: [] };
    throw error;
  }
}

function sort(folder: string, entries: Dirent[], inSecret: boolean): Omit<Listing, "ino" | "ctimeMs"> {
  // Outside a bare repository, the last three names of a path are enough to know a secret by. Short is faster.
  const context = `${/[^/]\.git\//i.test(folder) ? folder : folder.split("/").slice(-2).join("/")}/`;
  const isSecret = inSecret || isSecretPath(context);
  const notable: Listing["notable"] = [];
  for (const entry of entries) {
    const { name } = entry;
    const path = folder ? `${folder}/${name}` : name;
    if (name[0] === "." && foldPath(name) === ".git") notable.push(["gits", path]);
    if (entry.isDirectory()) {
      if (!GIT_BULK.test(path)) notable.push(["folders", path]);
    } else if (entry.isSymbolicLink()) notable.push(["links", path]);
    else if (!entry.isFile()) notable.push(["special", path]);
    else if (isSecret || isSecretPath(context + name)) notable.push(["secretFiles", path]);
  }
  return { size: entries.length, isSecret, notable };
}
