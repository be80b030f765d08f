import { existsSync, lstatSync, rmSync } from "node:fs";
import { createPatch } from "diff";
import type { Source } from "../../config/hook.js";
import { SAFE_WAY } from "../../config/native-hooks.js";
import { locate } from "../../config/place.js";
import { readSettings, settingAt, withEntries } from "../../config/settings-text.js";
import { loadHooks } from "../../engine/loadout.js";
import type { Agent } from "../../event/agent.js";
import { codeOf, InputError, messageOf } from "../../system/errors.js";
import { replaceFile } from "../../system/replace-file.js";
import type { Environment } from "../../system/user-folders.js";
import { PROFILES, settingsFile } from "./agents.js";
import { entriesFor } from "./entry.js";
import { obstacleIn } from "./ignored-settings.js";

export interface InstallOptions {
  env: Environment;
  /** Shows the change instead of making it. */
  dryRun?: boolean;
  /** Other agents whose hooks should run too. */
  sources?: readonly Source[];
}

/** Makes an agent call Barbless. Returns what to tell the user. */
export async function install(agent: Agent, { env, dryRun, sources = [] }: InstallOptions): Promise<string[]> {
  if (!existsSync("/bin/bash")) throw new InputError("The client that agents spawn needs /bin/bash. Install bash.");
  const file = settingsFile(agent, env);
  const others = sources.filter((source) => source !== "barbless");
  // From `/`, so that no project has a say in the user's settings.
  const { hooks } = await loadHooks(locate({ cwd: "/", env }), { sources: ["barbless", ...others] });
  const before = readSettings(file) ?? "";
  const after = withEntries(before, entriesFor(agent, { sources: others, hooks }));

  const { title } = PROFILES[agent];
  const advice = adviceFor(agent, after);
  if (after === before) return [`Barbless is already installed in ${title}: ${file}`, ...advice];
  if (dryRun) return [...showChange(file, before, after), ...advice];
  save(file, after);
  return [`Installed Barbless in ${title}: ${file}`, `Restart any ${title} session that is open.`, ...advice];
}

/** Takes Barbless's entries out of an agent's settings. Returns what to tell the user. */
export function uninstall(agent: Agent, { env, dryRun }: InstallOptions): string[] {
  const file = settingsFile(agent, env);
  const before = readSettings(file) ?? "";
  const after = withEntries(before, new Map());

  const { title } = PROFILES[agent];
  if (after === before) return [`Barbless is not installed in ${title}.`];
  if (dryRun) return showChange(file, before, after);
  // Only under Grok is the file Barbless's own.
  if (agent === "grok" && after.trim() === "{}" && lstatSync(file).isFile()) rmSync(file);
  else save(file, after);
  return [`Removed Barbless from ${title}: ${file}`];
}

function showChange(file: string, before: string, after: string): string[] {
  return [createPatch(file, before, after).replaceAll("\r\n", "\n"), "Nothing was changed."];
}

function save(file: string, text: string): void {
  try {
    replaceFile(file, text);
  } catch (error) {
    const cause = codeOf(error) ?? messageOf(error);
    throw new InputError(`${file} can't be written (${cause}), and is as it was. Check its permissions and the disk.`);
  }
}

function adviceFor(agent: Agent, settings: string): string[] {
  const { title } = PROFILES[agent];
  const advice: string[] = [];
  if (agent === "codex") advice.push("Codex runs no hook until you approve it: start codex, and do so in /hooks.");
  if (agent === "gemini") advice.push("Gemini CLI runs no hooks at all in a folder that it doesn't trust.");
  if (settingAt(settings, "disableAllHooks") === true || settingAt(settings, "hooksConfig", "enabled") === false) {
    advice.push("That file turns all hooks off, Barbless too. Turn them on to use it.");
  }
  const obstacle = obstacleIn(agent, settings);
  if (obstacle) advice.push(`Barbless won't run yet: ${title} doesn't take a file with ${obstacle}. Take that out.`);
  const when = agent === "claude" ? "" : ", once you trust the project there";
  return [...advice, `${title} still runs a project's own hooks by itself, unsandboxed${when}.`, SAFE_WAY[agent]];
}
