// Shows each area as an overlay. Its secrets are covered by a layer, which no rename of the real file can take away.

import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { safeName } from "../../system/digest.js";
import { attempt } from "../../system/errors.js";
import { removeUnused } from "./git/views.js";
import type { Area, Mount, Stage } from "./stage.js";

const MASKS_LIFE_MS = 14 * 24 * 60 * 60_000;

/** `masksFolder` must not be a cache, whose cleaner could take single files away. */
export function mountOverlays(stage: Stage, masksFolder: string): void {
  for (const area of stage.areas) {
    const own = stage.rootOf(area);
    const lowestFirst = [area.base ?? [], masksOf(area, masksFolder), area.shelf ?? []].flat();
    mkdirSync(`${own}-work`);
    const how = [...lowestFirst.flatMap((folder) => ["--overlay-src", folder]), "--overlay", own, `${own}-work`];
    stage.mounts.push({ how, path: area.path });
  }
}

/** Unlike a read-only mount, it lets nothing through to a socket or a pipe. The kernel wants two layers. */
export function readOnlyOverlay(stage: Stage, path: string): Mount {
  const empty = join(stage.folder, "empty");
  mkdirSync(empty, { recursive: true });
  return { how: ["--overlay-src", empty, "--overlay-src", path, "--ro-overlay"], path };
}

/** Where the server of a file system ignores case, `.ENV` would get past the mask of `.env`. */
export function ignoresCase({ path, hiddenFiles = [], hiddenFolders = [] }: Area): boolean {
  const hidden = hiddenFiles[0] ?? hiddenFolders[0];
  const shouted = hidden && join(path, relative(path, hidden).toUpperCase());
  return shouted !== undefined && shouted !== hidden && existsSync(shouted);
}

/** Two layers. An empty file in the lower ends the kernel's search, and a folder in the upper gives it its shape. */
function masksOf({ path, hiddenFiles = [], hiddenFolders = [] }: Area, masksFolder: string): string[] {
  if (hiddenFiles.length + hiddenFolders.length === 0) return [];
  const [files, folders] = [hiddenFiles, hiddenFolders].map((all) =>
    all.map((each) => each.slice(path.length + 1)),
  ) as [string[], string[]];
  const masks = join(masksFolder, safeName(JSON.stringify([files, folders])));
  if (existsSync(masks)) utimesSync(masks, new Date(), new Date());
  else {
    mkdirSync(masksFolder, { recursive: true, mode: 0o700 });
    removeUnused(masksFolder, MASKS_LIFE_MS);
    const draft = mkdtempSync(`${masks}-`);
    for (const name of [...files, ...folders]) {
      mkdirSync(dirname(join(draft, "ends", name)), { recursive: true });
      writeFileSync(join(draft, "ends", name), "");
    }
    for (const name of ["", ...folders]) mkdirSync(join(draft, "shapes", name), { recursive: true });
    // Another process may have been faster.
    attempt(() => renameSync(draft, masks));
    rmSync(draft, { recursive: true, force: true });
  }
  return [join(masks, "ends"), join(masks, "shapes")];
}
