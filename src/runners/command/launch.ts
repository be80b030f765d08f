import { existsSync, mkdirSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { wordsWithoutShell } from "../../agents/hook-variables.js";
import { PROFILES } from "../../agents/profiles.js";
import type { CommandRules } from "../../agents/running-rules.js";
import type { RunResult } from "../../event/outcome.js";
import type { Launch } from "../../sandbox/jail/index.js";
import { JAILED_PLUGIN_DATA } from "../../sandbox/jail/launch.js";
import { sha256 } from "../../system/digest.js";
import { isFolder } from "../../system/file-kind.js";
import { worktreeAround } from "../../system/git-folders.js";
import { DEPTH_VARIABLE, depthOf } from "../../system/hook-depth.js";
import type { Call } from "../runner.js";
import type { CommandHook } from "./index.js";
import { agentVariables, projectFolder } from "./variables.js";

/** The worktree into which the agent has moved, if a project's hook would follow it there. */
export function agentsWorktree({ policy, dialect }: CommandHook, { received, surroundings }: Call): string | undefined {
  const { project } = surroundings;
  if (!project || !policy.tiedToProject || PROFILES[dialect].running.command.startsInProject) return undefined;
  return worktreeAround(received.agentCwd ?? received.event.session.cwd, project);
}

/** The process that a hook's own agent would start, or why it would start none. */
export function launchOf(hook: CommandHook, call: Call, worktree?: string): Launch | RunResult {
  const rules = PROFILES[hook.dialect].running.command;
  const { command, args, shell } = hook.handler;
  const usual = workingFolder(hook, call, rules);
  const moved = worktree && join(worktree, relative(call.surroundings.project ?? usual, usual));
  const cwd = moved && existsSync(moved) ? moved : usual;
  const env = environmentOf(hook, call, rules, cwd);
  const start = (program: string, ...words: string[]): Launch => ({ program, args: words, env, cwd });

  if (shell === "powershell" && !args) return start("pwsh", "-NoProfile", "-NonInteractive", "-Command", command);
  const words = wordsWithoutShell(hook, (name) => env[name]);
  if (words) return start(...words);
  const detail = rules.refusal(command, env);
  if (detail) return { status: "failed", detail };
  return start(...rules.shell, rules.requote(command, hook.policy.tiedToProject));
}

/**
 * A project's hook runs in the project's root wherever in the project the agent has gone, since its relative paths were
 * approved from there. A folder that has been deleted gives way to the next.
 */
function workingFolder(hook: CommandHook, call: Call, { startsInProject }: CommandRules): string {
  const { agentCwd, event } = call.received;
  const wanted = startsInProject || hook.policy.tiedToProject ? [] : [agentCwd ?? event.session.cwd, call.cwd];
  return [...wanted, projectFolder(hook, call), call.surroundings.folders.home].find(isFolder) ?? "/";
}

function environmentOf(hook: CommandHook, call: Call, { inherits }: CommandRules, cwd: string): Launch["env"] {
  const env: Record<string, string | undefined> = {};
  for (const name in call.env) if (inherits(name)) env[name] = call.env[name];
  const told = agentVariables(hook, call, { cwd, pluginData: makePluginDataFolder(hook, call) });
  return Object.assign(env, hook.handler.env, told, { PWD: cwd, [DEPTH_VARIABLE]: String(depthOf(call.env) + 1) });
}

/** Where a plugin may keep its data. A jailed hook has that in its own home. */
function makePluginDataFolder(hook: CommandHook, { surroundings }: Call): string | undefined {
  const root = hook.origin.pluginRoot;
  if (!root) return undefined;
  const name = `${basename(root)}-${sha256(root).slice(0, 12)}`;
  if (hook.policy.jail) return join(JAILED_PLUGIN_DATA, name);
  const folder = join(surroundings.folders.data, "plugins", name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
