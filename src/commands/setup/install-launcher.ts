import { chmodSync, existsSync, lstatSync, rmSync } from "node:fs";
import { AGENTS, type Agent } from "../../event/agent.js";
import { InputError } from "../../system/errors.js";
import { saveFile } from "../../system/save-file.js";
import type { Environment } from "../../system/user-folders.js";
import { commandsOf, launcherFolder, launcherStatus, launcherText } from "./launcher-file.js";
import { editOf, startUpFiles } from "./start-up-files.js";

/** Writes an agent's launcher, and puts its folder first on each shell's PATH. Returns what to tell the user. */
export function installLauncher(agent: Agent, env: Environment, dryRun = false): string[] {
  const { file, isFirst } = launcherStatus(agent, env);
  const folder = launcherFolder(env);
  if (/[:\n\r]/.test(folder)) {
    throw new InputError(`${folder} can't be on a PATH, for its colon or line break. Point XDG_DATA_HOME elsewhere.`);
  }
  const used = startUpFiles(env).filter(({ isUsed }) => isUsed);
  if (!dryRun) writeLauncher(agent, env);
  const said = [`The launcher ${dryRun ? "would be" : "is"} ${file}`];
  for (const { file: startUp, line } of used) {
    try {
      if (edit(startUp, line, dryRun)) said.push(`${dryRun ? "Would add" : "Added"} a line to ${startUp}: ${line}`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      said.push(`${error.message} That shell is unprotected until this is its last line: ${line}`);
    }
  }
  if (dryRun) return said;
  if (used.length === 0) return [...said, `No bash, zsh or fish was found. Put that file's folder first on your PATH.`];
  const when = isFirst ? "" : "Open a new terminal. There ";
  return [...said, `${when}\`${agent}\` starts none of a project's programs until you approve them.`];
}

export function writeLauncher(agent: Agent, env: Environment): void {
  for (const command of commandsOf(agent)) {
    const { file, exists, isCurrent } = launcherStatus(agent, env, command);
    if (!exists && existsSync(file)) throw new InputError(`${file} is no launcher, and was left alone. Move it away.`);
    if (isCurrent) continue;
    saveFile(file, launcherText(agent, command));
    chmodSync(file, 0o755);
  }
}

/** The start-up files' lines go with the last launcher. Returns what to tell the user. */
export function uninstallLauncher(agent: Agent, env: Environment, dryRun = false): string[] {
  const launchers = commandsOf(agent)
    .map((command) => launcherStatus(agent, env, command))
    .filter(({ exists }) => exists);
  const verb = dryRun ? "Would remove" : "Removed";
  if (!dryRun) for (const { file } of launchers) rmSync(file);
  const said = launchers.map(({ file }) => `${verb} the launcher ${file}`);
  if (AGENTS.some((other) => other !== agent && launcherStatus(other, env).exists)) return said;
  for (const { file: startUp } of startUpFiles(env)) {
    try {
      if (edit(startUp, undefined, dryRun)) said.push(`${verb} Barbless's line from ${startUp}`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      said.push(`${error.message} If it has a line from barbless install, take that out.`);
    }
  }
  return said;
}

/** Says whether the file changes. */
function edit(file: string, line: string | undefined, dryRun: boolean): boolean {
  const { before, after } = editOf(file, line);
  if (before === after || dryRun) return before !== after;
  if (after === undefined && lstatSync(file).isFile()) rmSync(file);
  else saveFile(file, Buffer.from(after ?? "", "latin1"));
  return true;
}
