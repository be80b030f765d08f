import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isInside } from "../../../patterns/paths.js";
import type { Grants } from "../../event/grants.js";
import { sha256 } from "../../system/digest.js";
import type { UserFolders } from "../../system/user-folders.js";
import { gitMounts } from "./git/index.js";
import type { Jailed } from "./index.js";
import { isUnder, type Scan, scanWorkspace } from "./scan.js";
import type { Area, Mount } from "./stage.js";
import { realPaths } from "./system-mounts.js";

/** The project as a jailed program is shown it. Paths are real. */
export interface Workspace {
  /** By the clock that stamps files, or a little before. */
  scannedMs: number;
  /** Each has the name of its shelf. */
  areas: Area[];
  mounts: Mount[];
  /** All that had a secret's name when the project was searched, hidden or not. */
  judged: Set<string>;
  /** Files and folders that must never change. */
  barred: Set<string>;
}

const CLOCK_TICK_MS = 20;
/** For the later files of a patch. */
const MAX_AGE_MS = 5_000;
const surveys = new Map<string, { startedAt: number; workspace: Promise<Workspace> }>();

/** The hooks of one event, and their runs for the files of a patch, share a survey that began after the event came. */
export function workspaceOf(
  { trees, grants, folders, askedAt, start }: Jailed,
  mustBeNew: boolean,
): Promise<Workspace> {
  const key = JSON.stringify([trees, grants.read, folders]);
  const known = surveys.get(key);
  if (known && known.startedAt >= askedAt && !mustBeNew) return known.workspace;
  const survey = {
    startedAt: Number.POSITIVE_INFINITY,
    // The event's other hooks get this far in the same turn.
    workspace: nextTurn().then(() => {
      survey.startedAt = performance.timeOrigin + performance.now();
      return surveyWorkspace(trees, grants, folders, start.bubblewrap.emptyFile);
    }),
  };
  const forget = (): unknown => surveys.get(key) === survey && surveys.delete(key);
  survey.workspace.then(() => setTimeout(forget, MAX_AGE_MS).unref(), forget);
  surveys.set(key, survey);
  return survey.workspace;
}

/** Keeps the secrets of some working trees from a jailed program. What is committed is the repository's own, and stays. */
async function surveyWorkspace(
  trees: string[],
  grants: Grants,
  folders: UserFolders,
  emptyFile: string,
): Promise<Workspace> {
  const scannedMs = Date.now() - CLOCK_TICK_MS;
  const own = realPaths(Object.values(folders));
  const all: (Scan & { tree: string })[] = [];
  for (const tree of trees) {
    const personal = own.filter((folder) => isInside(tree, folder));
    all.push({ tree, ...(await scanWorkspace(tree, grants, personal)) });
  }
  const isSecret = (path: string): boolean => all.find(({ tree }) => isInside(tree, path))?.isSecret(path) ?? true;
  const unseen = new Set(all.flatMap((scan) => scan.hiddenFolders));
  const gits = all.flatMap((scan) => scan.gits).filter((dotGit) => !isUnder(unseen, dotGit));
  const viewer = { cacheFolder: folders.cache, isSecret, scope: all.map((scan) => scan.scope) };
  const { stores, committed } = await gitMounts(trees, gits, viewer);

  // What a store's view or a hidden folder covers needs no mask of its own, and has no place for one.
  const covers = new Set([...unseen, ...stores.map(({ store }) => store)]);
  const emptied = [...covers].filter((folder) => !isUnder(covers, folder));
  const shown = new Set(committed);
  const secrets = new Set(all.flatMap((scan) => scan.hiddenFiles));
  const files = [...secrets].filter((file) => !shown.has(file) && !isUnder(covers, file));
  const inTrees = (path: string): boolean => trees.some((tree) => path.startsWith(`${tree}/`));
  const shelfOf = (path: string): string => sha256(path).slice(0, 16);
  const file = (source: string, path = source): Mount => ({ how: ["--ro-bind-try", source], path, isFile: true });

  const areas = trees.map((tree): Area => {
    const within = (paths: string[]): string[] => paths.filter((path) => path.startsWith(`${tree}/`));
    const hidden = { hiddenFiles: within(files), hiddenFolders: within(emptied) };
    return { kind: "tree", path: tree, base: tree, shelf: shelfOf(tree), ...hidden };
  });
  const mounts = [
    ...files.filter((path) => !inTrees(path)).map((path) => file(emptyFile, path)),
    ...committed.filter((path) => isUnder(covers, path)).map((path) => file(path)),
  ];
  for (const { store, view, isOwn } of stores) {
    if (view && isOwn) areas.push({ kind: "git", path: store, base: view, shelf: shelfOf(store) });
    else if (view) mounts.push({ how: ["--ro-bind", view], path: store });
    // Git touches a pack that has an object which it means to add, and an overlay would copy it whole.
    if (view && isOwn)
      mounts.push({ how: ["--ro-bind", join(view, "objects/pack")], path: join(store, "objects/pack") });
    if (view && inTrees(store) && !isSecret(join(store, "config"))) mounts.push(file(join(store, "config")));
  }
  const linked = realPaths(all.flatMap((scan) => scan.protectedLinks)).filter(inTrees);
  const judged = new Set(all.flatMap((scan) => scan.judged));
  return { scannedMs, areas, mounts, judged, barred: new Set([...files, ...committed, ...covers, ...linked]) };
}
