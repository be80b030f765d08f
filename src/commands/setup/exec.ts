import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, realpathSync } from "node:fs";
import { constants } from "node:os";
import { basename, delimiter, dirname, isAbsolute } from "node:path";
import { agentRunsProjectHooks, EXEC_VARIABLE } from "../../config/native-hooks.js";
import { locate, type Place } from "../../config/place.js";
import { installedEntries, isInstalled, withEntries } from "../../config/settings-text.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { codeOf, InputError, messageOf } from "../../system/errors.js";
import { isInside } from "../../system/project.js";
import type { Environment } from "../../system/user-folders.js";
import { agentFolder } from "./agents.js";
import { entriesFor } from "./entry.js";

/** Flags that would turn the project's hooks back on, or take the agent to a folder that was not checked. */
const UNDOING_FLAGS: Partial<Record<Agent, RegExp>> = {
  claude: /^--setting-sources(=|$)/,
  codex: /^(--(trust|cd|worktree)(=|$)|-C|(-c=?|--config=)?\s*projects\s*[.=])/,
  grok: /^(--(trust|cwd|worktree)(=|$)|-w)/,
};

/** Runs an agent so that it leaves the project's hooks to Barbless. Resolves to its exit code. */
export async function execAgent(program: string, args: readonly string[], env: Environment): Promise<number> {
  const agent = AGENTS.find((name) => name === basename(program));
  if (!agent) {
    throw new InputError(`exec can't turn off the project hooks of ${program}. It starts claude, codex or grok.`);
  }
  const undoing = args.find((arg) => UNDOING_FLAGS[agent]?.test(arg));
  if (undoing) throw new InputError(`${undoing} could let ${agent} run a project's hooks by itself. Leave it out.`);

  const place = locate({ cwd: ".", env });
  const guarded = { ...env, PATH: pathOutside(place), [EXEC_VARIABLE]: agent };
  if (agent === "grok") Object.assign(guarded, { GROK_FOLDER_TRUST: "1" });
  return run(program, [...flagsFor(agent, args, { ...place, env: guarded }), ...args], guarded);
}

function flagsFor(agent: Agent, args: readonly string[], place: Place): string[] {
  const installed = isInstalled(agent, place.env);
  if (agent === "gemini") {
    throw new InputError(
      "Gemini CLI can't be told to drop a project's hooks and keep yours, so exec won't start it. " +
        "Don't trust a strange folder in it, or open that folder with another agent.",
    );
  }
  if (agent === "claude") {
    const userOnly = ["--setting-sources=user"];
    // Claude Code takes only the last --settings.
    const isTaken = args.some((arg) => /^--settings(=|$)/.test(arg));
    // One invalid setting makes it drop the user's file, so the entries are given again. It runs equal ones once.
    const entries = new Map([...entriesFor(agent), ...installedEntries(agent, place.env)]);
    if (!isTaken) return [...userOnly, "--settings", withEntries("", entries)];
    if (installed) return userOnly;
  }
  if (!installed) throw new InputError(`Barbless would not hear from ${agent}. First run: barbless install ${agent}`);
  if (agent === "codex") return ["-c", distrustInCodex(place.cwd)];

  if (place.project !== undefined && agentRunsProjectHooks(agent, place)) {
    throw new InputError(
      `Grok trusts ${place.project}, and has no flag to undo that for one run. ` +
        `Set trusted = false for it in ${agentFolder(agent, place.env)}/trusted_folders.toml.`,
    );
  }
  return [];
}

/** Codex reads a `.codex` folder at each level from the project's root down, and asks about the trust of each. */
function distrustInCodex(cwd: string): string {
  const folders: string[] = [];
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) folders.push(folder);
  return `projects={${folders.map((folder) => `${JSON.stringify(folder)}={trust_level="untrusted"}`).join(",")}}`;
}

/** Without this, the repository could supply `claude` or `git`: npx, for one, puts its node_modules/.bin first. */
function pathOutside({ project, env }: Place): string {
  const isProjects = (folder: string): boolean =>
    project !== undefined &&
    [folder, existsSync(folder) ? realpathSync(folder) : folder].some((path) => isInside(project, path));
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder) && !isProjects(folder));
  // An empty PATH means the working directory.
  return folders.join(delimiter) || "/usr/bin:/bin";
}

async function run(program: string, args: readonly string[], env: Environment): Promise<number> {
  const child = spawn(program, args, { env, stdio: "inherit" });
  // The terminal sends these two to the agent as well.
  for (const signal of ["SIGINT", "SIGQUIT"]) process.on(signal, () => {});
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  try {
    const [code, signal] = await once(child, "exit");
    return code ?? 128 + constants.signals[signal as NodeJS.Signals];
  } catch (error) {
    const cause = codeOf(error) ?? messageOf(error);
    throw new InputError(`${program} can't be started (${cause}). Install it outside the project, on your PATH.`);
  }
}
