// Which hooks an agent runs by itself, without Barbless and without a sandbox.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parse } from "smol-toml";
import { agentFolder, PROFILES } from "../commands/setup/agents.js";
import { AGENTS, type Agent } from "../event/agent.js";
import { MAX_CONFIG_BYTES } from "../event/limits.js";
import { readText } from "../system/read-file.js";
import { type Environment, userFolders } from "../system/user-folders.js";
import type { Hook, Source } from "./hook.js";

/** `barbless exec` sets this to the agent whose running of project hooks it has turned off. */
export const EXEC_VARIABLE = "BARBLESS_EXEC";

interface Where {
  project?: string;
  env: Environment;
}

/**
 * Whether the agent, started as usual, runs this project's hooks by itself.
 * All but Grok count as doing so: they ask at most one question first, which people answer in order to work at all.
 */
export function agentRunsProjectHooks(agent: Agent, { project, env }: Where): boolean {
  if (agent === "grok") return project === undefined || grokTrusts(project, env);
  return env[EXEC_VARIABLE] !== agent;
}

/** One warning for each agent that will run some of these hooks from the project by itself. */
export function unsandboxedWarnings(hooks: readonly Hook[], where: Where): string[] {
  return AGENTS.flatMap((agent) => {
    const sources = sourcesReadBy(agent, where.env);
    const count = hooks.filter(({ origin }) => origin.owner === "project" && sources.includes(origin.source)).length;
    if (count === 0 || !agentRunsProjectHooks(agent, where)) return [];
    return `${PROFILES[agent].title} runs ${count} of this project's hooks by itself, unsandboxed. ${SAFE_WAY[agent]}`;
  });
}

export const SAFE_WAY: Record<Agent, string> = {
  claude: "In a repository that you don't trust, start it with: barbless exec -- claude",
  codex: "In a repository that you don't trust, start it with: barbless exec -- codex",
  grok: "Leave a strange repository untrusted in Grok, and Barbless runs its hooks instead; barbless exec -- grok checks that.",
  gemini:
    "It can't be told to leave them to Barbless, so barbless exec refuses it: don't trust a strange folder in it.",
};

/** The configs that an agent reads by itself. */
export function sourcesReadBy(agent: Agent, env: Environment): Source[] {
  if (agent !== "grok") return [agent];
  const readsClaude = switchIn(env.GROK_CLAUDE_HOOKS_ENABLED) ?? grokFile("config.toml", env).compat?.claude?.hooks;
  return readsClaude === false ? ["grok"] : ["grok", "claude"];
}

/** The deepest folder with a decision decides. Trust doesn't reach into a nested checkout, but does into a worktree. */
function grokTrusts(project: string, env: Environment): boolean {
  const asks = switchIn(env.GROK_FOLDER_TRUST) ?? grokFile("config.toml", env).folder_trust?.enabled;
  if (asks === false) return true;
  const decisions = grokFile("trusted_folders.toml", env).folders ?? {};
  const { home } = userFolders(env);
  for (let folder = project; folder !== home && folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) {
      return [folder, mainCheckoutOf(folder)].some((each) => decisions[each]?.trusted === true);
    }
    if (decisions[folder]) return decisions[folder]?.trusted === true;
  }
  return false;
}

/** In a linked worktree, `.git` is a file that points into the main checkout's `.git/worktrees`. */
function mainCheckoutOf(checkout: string): string {
  try {
    const gitFolder = /^gitdir: (.+)/.exec(readText(join(checkout, ".git"), MAX_CONFIG_BYTES) ?? "")?.[1];
    return gitFolder ? resolve(realpathSync(resolve(checkout, gitFolder)), "../../..") : checkout;
  } catch {
    return checkout;
  }
}

interface GrokFile {
  compat?: { claude?: { hooks?: unknown } };
  folder_trust?: { enabled?: unknown };
  folders?: Record<string, { trusted?: unknown }>;
}

/** Grok too takes nothing from a file that it can't parse. */
function grokFile(name: string, env: Environment): GrokFile {
  try {
    return parse(readText(join(agentFolder("grok", env), name), MAX_CONFIG_BYTES) ?? "");
  } catch {
    return {};
  }
}

function switchIn(value: string | undefined): boolean | undefined {
  return value ? !/^(0|false|no|off|disabled)$/i.test(value.trim()) : undefined;
}
