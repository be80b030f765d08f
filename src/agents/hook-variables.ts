// The variables that agents give their hooks, over all profiles.
import { resolve } from "node:path";
import { AGENTS, type Agent } from "../event/agent.js";
import { PROFILES } from "./profiles.js";
import type { Folder } from "./running-rules.js";

const RULES = AGENTS.map((agent) => PROFILES[agent].running);
const VARIABLES = RULES.flatMap(({ variables }) => Object.entries(variables));

/** Every variable that names one of these folders under some agent. */
export function variablesNaming(...folders: Folder[]): string[] {
  return [...new Set(VARIABLES.filter(([, value]) => folders.includes(value as Folder)).map(([name]) => name))];
}

/** What agents tell their hooks, but for a plugin's data folder, which a confined hook can't reach. */
export const TOLD_VARIABLES: ReadonlySet<string> = new Set(
  VARIABLES.filter(([, value]) => value !== "pluginData").map(([name]) => name),
);

/** Those that name a file through which a hook steers its agent. */
export const STEERING_VARIABLES: ReadonlySet<string> = new Set(RULES.flatMap((rules) => rules.steeringVariables));

export function isSetByAnAgent(variable: string): boolean {
  return RULES.some(
    ({ variables, steeringVariables, passedVariables }) =>
      Object.hasOwn(variables, variable) ||
      steeringVariables.includes(variable) ||
      passedVariables.some((pattern) => pattern.test(variable)),
  );
}

const PLACEHOLDERS = new Set(variablesNaming("project", "pluginRoot", "pluginData"));

/**
 * The program and arguments of a command that is started with no shell; `undefined` for one that a shell reads.
 * In the `args` form, `${NAME}` is filled in for the project's and a plugin's folders, and stays within its argument.
 */
export function wordsWithoutShell(
  { dialect, handler: { command, args }, origin }: CommandHook,
  valueFor: (variable: string) => string | undefined,
): [string, ...string[]] | undefined {
  const fill = (word: string): string =>
    word.replace(/\$\{(\w+)\}/g, (whole, name) => (PLACEHOLDERS.has(name) ? (valueFor(name) ?? whole) : whole));
  const program = args ? fill(command) : command;
  const isFromConfig = PROFILES[dialect].running.command.isPathFromConfig(program, args !== undefined);
  if (!args && !isFromConfig) return undefined;
  return [isFromConfig ? resolve(origin.folder, program) : program, ...(args ?? []).map(fill)];
}

interface CommandHook {
  dialect: Agent;
  handler: { command: string; args?: string[] };
  origin: { folder: string };
}
