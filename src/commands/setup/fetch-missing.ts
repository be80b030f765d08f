import { spawnSync } from "node:child_process";
import type { Place } from "../../config/place.js";
import { packageFile } from "../../system/package-files.js";
import type { JudgedHook } from "../../trust/parts/state.js";
import { shown } from "../../trust/wording.js";

/** A launch must not hang on a registry that doesn't answer. */
const FETCH_MS = 30_000;

/** Downloads the approved hooks that are missing, and says whether it tried. A process does it, so that a launch stays small. */
export function fetchMissing(hooks: readonly JudgedHook[], { cwd, env }: Place): boolean {
  if (!hooks.some(({ missing }) => missing === "approved")) return false;
  console.error("Barbless: fetching this project's pinned hooks.");
  const args = [packageFile("dist/cli.cjs"), "fetch", "--approved"];
  // The agent's output may be another program's input.
  spawnSync(process.execPath, args, { cwd, env, stdio: ["ignore", 2, 2], timeout: FETCH_MS });
  return true;
}

export function notesOnMissing(hooks: readonly JudgedHook[]): string[] {
  const names = [...new Set(hooks.flatMap(({ missing, hook }) => (missing ? shown(hook.name) : [])))].slice(0, 10);
  return names.length > 0 ? [`Pinned, but NOT DOWNLOADED: ${names.join(", ")}. Run \`barbless fetch\`.`] : [];
}
