// An overlay shows a file that the user makes while a program runs. But nothing leaves a jail until the run has ended,
// so a run that may have met a new secret can be thrown away.

import { type FSWatcher, readdirSync, statSync, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isSecretPath } from "../../../patterns/guarded-paths.js";
import { attempt } from "../../system/errors.js";
import type { Workspace } from "./workspace.js";

/**
 * Watches some folders for secrets that the workspace doesn't know, and the `covered` paths for a rename. The result
 * ends the watch, and looks once more, for what came before it began or where the system had no watch to spare.
 */
export function watchForSecrets(
  folders: string[],
  covered: string[],
  { judged, scannedMs }: Workspace,
  onFound: () => void,
): () => void {
  const [uncoverable, all] = [new Set(covered), new Set([...folders, ...covered.map((path) => dirname(path))])];
  const isNew = (path: string): boolean => !judged.has(path) && isSecretPath(basename(path));
  const watchers = [...all].flatMap((folder): FSWatcher | [] => {
    const hear = (what: string, name: string | null): void => {
      const path = join(folder, name ?? "");
      if (what === "rename" && (uncoverable.has(path) || isNew(path))) onFound();
    };
    return attempt(() => watch(folder, { persistent: false }, hear).on("error", () => {})) ?? [];
  });
  return () => {
    for (const watcher of watchers) watcher.close();
    for (const folder of all) {
      if (!attempt(() => statSync(folder).ctimeMs >= scannedMs)) continue;
      for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
        if ((entry.isFile() || entry.isDirectory()) && isNew(join(folder, entry.name))) onFound();
      }
    }
  };
}
