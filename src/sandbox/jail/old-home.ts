import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../system/errors.js";
import { Layer, shelfIn } from "./layer.js";
import type { Area, Change } from "./stage.js";

/**
 * Takes into the layer the home that an earlier release gave to one hook alone. That stays, renamed, since another
 * hook may have had a name first.
 */
export async function takeInOldHome(old: string, layerFolder: string): Promise<void> {
  const renamed = `${old}-unshared`;
  if (!existsSync(old) || !attempt(() => renameSync(old, renamed) ?? true)) return;
  const shelf = shelfIn(layerFolder, "home");
  const area: Area = { kind: "home", path: "/", shelf };
  const changes: Change[] = [];
  const folders = ["/"];
  for (const folder of folders) {
    for (const path of (attempt(() => readdirSync(join(renamed, folder))) ?? []).map((name) => join(folder, name))) {
      const [source, stats] = [join(renamed, path), lstatSync(join(renamed, path))];
      if (stats.isDirectory()) folders.push(path);
      const kind = stats.isDirectory() ? "folder" : stats.isFile() ? "file" : stats.isSymbolicLink() ? "link" : "other";
      if (!existsSync(join(shelf, path))) changes.push({ area, path, kind, source, stats });
    }
  }
  mkdirSync(shelf, { recursive: true, mode: 0o700 });
  await new Layer(layerFolder).keep(changes, Date.now());
}
