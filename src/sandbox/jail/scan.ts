import { statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { holdsSecrets, isProtectedPath, isSecretPath } from "../../../patterns/guarded-paths.js";
import type { Grants } from "../../event/grants.js";
import { SecretAliases } from "../../system/secret-aliases.js";
import { inTurns, isInPackages, type Steps, type Walk, walkWorkspace } from "../../system/workspace-walk.js";
import { Globs, globNames } from "../host/files/globs.js";
import { isShipped, type Wheels } from "./shipped-files.js";
import { isSystem, realPaths } from "./system-mounts.js";

/** Paths are absolute. */
export interface Scan {
  /** Secrets, and sockets and pipes, which a read-only mount leaves usable. Some may lie in hidden folders. */
  hiddenFiles: string[];
  hiddenFolders: string[];
  /** All with a secret's name, hidden or not. */
  judged: string[];
  /** Links such as `.husky`, which make whatever they lead to a protected file. */
  protectedLinks: string[];
  /** Each `.git`. What it leads to needs more than hiding. */
  gits: string[];
  /** Whether a file would be hidden, whether or not it is there. */
  isSecret(path: string): boolean;
  /** All that `isSecret` depends on, as JSON. */
  scope: unknown;
}

/** Not counting those of installed packages. */
const MAX_ENTRIES = 500_000;

/** Walks the workspace. `personal` are folders in it that are hidden whole. Throws if it can't find everything. */
export async function scanWorkspace(project: string, grants: Grants, personal: readonly string[]): Promise<Scan> {
  let seen = 0;
  return inTurns(scanInSteps(project, grants, personal), (entries) => {
    seen += entries;
    if (seen > MAX_ENTRIES) throw new Error(`the project has over ${MAX_ENTRIES} files to search for secrets.`);
  });
}

function* scanInSteps(project: string, grants: Grants, personal: readonly string[]): Steps<Scan> {
  const walk = yield* walkWorkspace(project, true);
  const misspelt = walk.closed.find((folder) => folder.includes("\uFFFD"));
  if (misspelt) throw new Error(`the name of ${misspelt} is not UTF-8. Rename it.`);
  const aliases = yield* SecretAliases.find(project, walk);
  const named = new Globs(grants.read, (glob) => globNames(glob, holdsSecrets));
  if (named.fault && !named.isEmpty) throw new Error(named.fault);
  const isHidden = (name: string, isFolder = false): boolean => {
    const others = aliases.of(name, isFolder);
    const isSecret = others.length > 0 || isSecretPath(isFolder ? `${name}/` : name);
    return isSecret && ![name, ...others].some((each) => named.reach(each, isFolder));
  };
  const absolute = (name: string): string => join(project, name);

  // A folder that a grant leads into stays, and the other files in it are hidden one by one.
  const secretFolders = [...walk.secretFolders, ...aliases.folders].filter((name) => !isPackage(name));
  const folders = new Set(secretFolders.filter((name) => isHidden(name, true)));
  const candidates = [walk.secretFiles, aliases.files, yield* hardLinks(walk, aliases)].flat();
  const files: string[] = [];
  const wheels: Wheels = new Map();
  for (const name of new Set(candidates)) {
    if (isUnder(folders, name) || !isHidden(name)) continue;
    if (aliases.of(name).length > 0 || !isShipped(project, name, wheels)) files.push(name);
    yield 0;
  }
  const secretLinks = walk.links.filter((name) => isSecretPath(basename(name)) && isHidden(name)).map(absolute);
  return {
    hiddenFiles: [
      ...files.map(absolute),
      ...walk.special.map(absolute),
      ...realPaths(secretLinks).filter((path) => isSystem(path) && statSync(path).isFile()),
    ],
    hiddenFolders: [...personal, ...[...folders, ...walk.closed].map(absolute)],
    judged: [...walk.secretFiles, ...walk.secretFolders].map(absolute),
    protectedLinks: walk.links.filter((name) => !isInPackages(dirname(name)) && isProtectedPath(name)).map(absolute),
    gits: walk.gits.map(absolute),
    isSecret: (path) => personal.some((folder) => path.startsWith(`${folder}/`)) || isHidden(relative(project, path)),
    scope: [project, grants.read, personal, [...aliases.links], [...aliases.inodes]],
  };
}

/** Only where a secret has several names is each file looked at, to find the others. */
function* hardLinks(walk: Walk, aliases: SecretAliases): Steps<string[]> {
  const found: string[] = [];
  for (const folder of aliases.inodes.size > 0 ? walk.folders : []) {
    for (const file of aliases.filesIn(folder)) if (aliases.of(file).length > 0) found.push(file);
    yield 0;
  }
  return found;
}

/** A package may be called `dotenv.key`. Its files are judged one by one. */
function isPackage(folder: string): boolean {
  return isInPackages(folder) && !basename(folder).startsWith(".");
}

/** Whether one of the folders lies above the path. */
export function isUnder(folders: ReadonlySet<string>, path: string): boolean {
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) {
    if (folders.has(path.slice(0, end))) return true;
  }
  return false;
}
