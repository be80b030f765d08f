import { existsSync, lstatSync, rmSync } from "node:fs";
import { createPatch } from "diff";
import { PROFILES, titleOf } from "../../agents/profiles.js";
import { clientFor, installedSources, installedText, isInstalled, readInstallation } from "../../agents/setup/index.js";
import type { Client } from "../../agents/setup-rules.js";
import type { Source } from "../../config/hook.js";
import { locate } from "../../config/place.js";
import { loadHooks } from "../../engine/load-hooks.js";
import type { Agent } from "../../event/agent.js";
import { InputError } from "../../system/errors.js";
import { saveFile } from "../../system/save-file.js";
import type { Environment } from "../../system/user-folders.js";
import { updateCompanion } from "./install-companion.js";
import { installLauncher, uninstallLauncher, writeLauncher } from "./install-launcher.js";

interface InstallOptions {
  env: Environment;
  /** Shows the change instead of making it. */
  dryRun?: boolean;
  /** Other agents whose hooks should run too. */
  sources?: readonly Source[];
  /** False to leave the launcher out, and take out one that is there. */
  launcher?: boolean;
}

/** Makes an agent call Barbless, and its name start the launcher. Returns what to tell the user. */
export async function install(agent: Agent, options: InstallOptions): Promise<string[]> {
  const { env, dryRun, launcher = true } = options;
  const said = await installEntries(agent, options);
  if (launcher) return [...said, ...installLauncher(agent, env, dryRun)];
  const when = PROFILES[agent].setup.waitsForTrust ? ", once you trust the project there" : "";
  return [
    ...said,
    ...uninstallLauncher(agent, env, dryRun),
    `With no launcher, ${titleOf(agent)} runs a project's hooks, MCP servers and other programs by itself, unsandboxed${when}.`,
    `A project can also turn your guards off. In one that you don't trust, start it with: barbless exec -- ${agent}`,
  ];
}

/** Points an agent's launcher and entries at this Barbless and this Node. Returns what to tell the user. */
export async function mendPaths(agent: Agent, env: Environment): Promise<string[]> {
  writeLauncher(agent, env);
  const sources = installedSources(installedText(agent, env));
  const said = isInstalled(agent, env) ? await installEntries(agent, { env, sources }) : [];
  return [`Node.js or Barbless has moved. The launcher now uses ${process.execPath}.`, ...said];
}

export async function installEntries(agent: Agent, { env, dryRun, sources = [] }: InstallOptions): Promise<string[]> {
  if (!existsSync("/bin/bash")) throw new InputError("The client that agents spawn needs /bin/bash. Install bash.");
  const { file, text: before } = readInstallation(agent, env);
  const after = PROFILES[agent].setup.installation.add(before, await wantedClient(agent, env, sources));

  const title = titleOf(agent);
  const advice = [...updateCompanion(agent, env, after, dryRun), ...adviceFor(agent, after)];
  if (after === before) return [`Barbless is already installed in ${title}: ${file}`, ...advice];
  if (dryRun) return [...showChange(file, before, after), ...advice];
  saveFile(file, after);
  return [`Installed Barbless in ${title}: ${file}`, `Restart any ${title} session that is open.`, ...advice];
}

/** The client that the user's hooks need now. */
export async function wantedClient(agent: Agent, env: Environment, sources: readonly Source[]): Promise<Client> {
  const others = sources.filter((source) => source !== "barbless");
  // From `/`, so that no project has a say in the user's settings.
  const { hooks } = await loadHooks(locate({ cwd: "/", env }), { sources: ["barbless", ...others] });
  return clientFor(agent, { sources: others, hooks });
}

/** Takes Barbless out of an agent's settings, and removes the launcher. Returns what to tell the user. */
export function uninstall(agent: Agent, options: InstallOptions): string[] {
  const { env, dryRun } = options;
  return [
    ...uninstallEntries(agent, options),
    ...updateCompanion(agent, env, undefined, dryRun),
    ...uninstallLauncher(agent, env, dryRun),
  ];
}

function uninstallEntries(agent: Agent, { env, dryRun }: InstallOptions): string[] {
  const { installation } = PROFILES[agent].setup;
  const { file, text: before } = readInstallation(agent, env);
  const after = installation.remove(before);

  const title = titleOf(agent);
  if (after === before) return [`Barbless is not installed in ${title}.`];
  if (dryRun) return showChange(file, before, after);
  if (installation.isLeftover(after) && lstatSync(file).isFile()) rmSync(file);
  else saveFile(file, after);
  return [`Removed Barbless from ${title}: ${file}`];
}

function showChange(file: string, before: string, after: string): string[] {
  return [createPatch(file, before, after).replaceAll("\r\n", "\n"), "Nothing was changed."];
}

function adviceFor(agent: Agent, text: string): string[] {
  const { installation, advice } = PROFILES[agent].setup;
  const title = titleOf(agent);
  const obstacle = installation.obstacleIn(text);
  return [
    ...advice,
    installation.turnsHooksOff(text) && "That file turns all hooks off, Barbless too. Turn them on to use it.",
    obstacle && `Barbless won't run yet: ${title} doesn't take a file with ${obstacle}. Take that out.`,
  ].filter((line) => typeof line === "string");
}
