import { mkdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { RunResult } from "../../event/outcome.js";
import type { Launch } from "../../sandbox/jail/index.js";
import type { Call } from "../runner.js";
import type { CommandHook } from "./index.js";
import { shellLine, unsetVariableIn } from "./shell-line.js";
import { agentVariables, DEPTH_VARIABLE, depthOf, pluginDataVariables, projectFolder } from "./variables.js";

type Variables = Record<string, string | undefined>;

/** The process that a hook's own agent would start, or why it would start none. */
export function launchOf(hook: CommandHook, call: Call): Launch | RunResult {
  const { dialect, handler, origin } = hook;
  const cwd = workingFolder(hook, call);
  const env = environmentOf(hook, call, cwd);
  const start = (program: string, ...args: string[]): Launch => ({ program, args, env, cwd });

  if (handler.args) {
    const fill = (word: string): string => word.replace(PLACEHOLDER, (whole, name: string) => env[name] ?? whole);
    const program = fill(handler.command);
    const isBesideConfig = dialect === "grok" && program.includes("/");
    return start(isBesideConfig ? resolve(origin.folder, program) : program, ...handler.args.map(fill));
  }
  if (handler.shell === "powershell")
    return start("pwsh", "-NoProfile", "-NonInteractive", "-Command", handler.command);
  if (dialect === "claude") return start("/bin/sh", "-c", shellLine(hook));
  if (dialect !== "grok") return start("bash", "--norc", "-c", shellLine(hook));

  if (!/[ |&;><$]|^~/.test(handler.command)) return start(resolve(origin.folder, handler.command));
  const unset = unsetVariableIn(handler.command, env);
  if (!unset) return start("/bin/sh", "-c", handler.command);
  return {
    status: "failed",
    detail: `Its command uses $${unset}, which is not set, so it was not run. Set the variable, or write \${${unset}:-}.`,
  };
}

/** No shell reads the `args` form, so these are filled in here. Each value stays within its argument. */
const PLACEHOLDER = /\$\{((?:CLAUDE|GEMINI)_PROJECT_DIR|GROK_WORKSPACE_ROOT|(?:CLAUDE_|GROK_)?PLUGIN_(?:ROOT|DATA))\}/g;

/**
 * A project's hook runs in the project's root wherever the agent has gone, since its relative paths were approved
 * from there. A folder that has been deleted gives way to the next.
 */
function workingFolder({ dialect, origin }: CommandHook, call: Call): string {
  const project = projectFolder(call);
  const wanted = dialect === "grok" || origin.owner === "project" ? [] : [call.received.event.session.cwd, call.cwd];
  return [...wanted, project, call.surroundings.folders.home].find(isFolder) ?? "/";
}

function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  } catch {
    return false;
  }
}

function environmentOf(hook: CommandHook, call: Call, cwd: string): Variables {
  const env: Variables = {};
  for (const name in call.env) if (hook.dialect !== "claude" || !name.startsWith("OTEL_")) env[name] = call.env[name];
  // A jailed hook can't reach the folder for a plugin's data.
  const data = hook.standing === "jailed" ? {} : pluginDataVariables(hook, call);
  if (data.CLAUDE_PLUGIN_DATA) mkdirSync(data.CLAUDE_PLUGIN_DATA, { recursive: true, mode: 0o700 });
  const own = { PWD: cwd, [DEPTH_VARIABLE]: String(depthOf(call.env) + 1) };
  return Object.assign(env, hook.handler.env, agentVariables(hook, call, cwd), data, own);
}
