import { join } from "node:path";
import { AGENTS, type Agent } from "../../event/agent.js";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt, InputError } from "../../system/errors.js";
import { parseObject } from "../../system/json.js";
import { readExactText } from "../../system/json-edits.js";
import { packageFile } from "../../system/package-files.js";
import { type Environment, userFolders } from "../../system/user-folders.js";
import { agentHome, PROFILES } from "../profiles.js";
import { type AgentUser, type Client, EXEC_VARIABLE, type NativeHooks } from "../setup-rules.js";

/** The longest that Barbless gives a hook by default, and the time that it may need around the hooks. */
const HOOK_SECONDS = 600;
const MARGIN_SECONDS = 60;

export function userOf(agent: Agent, env: Environment): AgentUser {
  const { home } = userFolders(env);
  return { env, home, folder: agentHome(agent, home, env), isLaunched: env[EXEC_VARIABLE] === agent };
}

export function nativeHooks(agent: Agent, { project, env }: { project?: string; env: Environment }): NativeHooks {
  return PROFILES[agent].setup.nativeHooks(userOf(agent, env), project);
}

interface ClientOptions {
  /** Other agents whose hooks should run too. */
  sources?: readonly Agent[];
  /** The hooks that are known now, which may need a longer timeout or a rare event. */
  hooks?: readonly { event: string; timeoutMs: number }[];
}

export function clientFor(agent: Agent, { sources = [], hooks = [] }: ClientOptions = {}): Client {
  const isWanted = (event: string): boolean =>
    !PROFILES[agent].setup.onDemandEvents.includes(event) || hooks.some((hook) => hook.event === event);
  const others = sources.length > 0 ? ["--sources", sources.join(",")] : [];
  const slowest = Math.max(HOOK_SECONDS, ...hooks.map(({ timeoutMs }) => Math.ceil(timeoutMs / 1000)));
  return {
    // Both programs are named in full, so that PATH chooses nothing.
    command: [packageFile("bin/barbless-client"), "--node", process.execPath, "--agent", agent, ...others],
    events: PROFILES[agent].protocol.events.filter(isWanted),
    timeoutSeconds: slowest + MARGIN_SECONDS,
  };
}

export function fileOf(agent: Agent, env: Environment): string {
  return join(userOf(agent, env).folder, PROFILES[agent].setup.installation.file);
}

/** The file that `install` edits. It throws if that could not be done without loss. */
export function readInstallation(agent: Agent, env: Environment): { file: string; text: string } {
  const { installation } = PROFILES[agent].setup;
  const file = fileOf(agent, env);
  const text = readExactText(file, MAX_CONFIG_BYTES);
  const fault = installation.faultIn(text);
  if (fault) throw new InputError(`${file} was left alone: ${fault}. Mend that, and run this again.`);
  return { file, text };
}

/** A file that can't be read installs nothing. `install` says what is wrong with it. */
export function installedText(agent: Agent, env: Environment): string {
  const text = attempt(() => readExactText(fileOf(agent, env), MAX_CONFIG_BYTES)) ?? "";
  return parseObject(text) || PROFILES[agent].setup.installation.faultIn(text) === undefined ? text : "";
}

/** Whether the user's settings make the agent hand tool calls to Barbless. */
export function isInstalled(agent: Agent, env: Environment): boolean {
  const { protocol, setup } = PROFILES[agent];
  const text = installedText(agent, env);
  const hasEntry = setup.installation.eventsIn(text).some((event) => protocol.eventName(event) === "PreToolUse");
  return hasEntry && attempt(() => setup.installation.obstacleIn(text) === undefined) === true;
}

/** The other agents whose hooks `install --sources` has this one run. */
export function installedSources(text: string): Agent[] {
  const listed = /--agent\W{1,3}\w+\W{1,3}--sources\W{1,3}([\w,]+)/.exec(text)?.[1]?.split(",") ?? [];
  return AGENTS.filter((agent) => listed.includes(agent));
}
