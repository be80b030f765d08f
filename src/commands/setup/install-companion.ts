import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PROFILES } from "../../agents/profiles.js";
import { userOf } from "../../agents/setup/index.js";
import type { Agent } from "../../event/agent.js";
import { saveFile } from "../../system/save-file.js";
import type { Environment } from "../../system/user-folders.js";

/** Makes an agent's companion folder match its installed text, or removes it. Returns what to tell the user. */
export function updateCompanion(
  agent: Agent,
  env: Environment,
  installed: string | undefined,
  dryRun = false,
): string[] {
  const { companion } = PROFILES[agent].setup;
  if (!companion) return [];
  const folder = join(userOf(agent, env).folder, companion.folder);
  if (installed === undefined) {
    if (!existsSync(folder)) return [];
    if (!dryRun) rmSync(folder, { recursive: true });
    return [`${dryRun ? "Would remove" : "Removed"} ${folder}`];
  }
  if (!dryRun)
    for (const [path, text] of Object.entries(companion.filesFor(installed))) saveFile(join(folder, path), text);
  return [`The same entries ${dryRun ? "would be" : "are"} in ${folder}`];
}
