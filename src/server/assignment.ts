import type { Source } from "../config/hook.js";
import { agentRunsProjectHooks, sourcesReadBy } from "../config/native-hooks.js";
import { isInstalled } from "../config/settings-text.js";
import type { Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import { agentProjectFolder, findProject } from "../system/project.js";
import { type Environment, userFolders } from "../system/user-folders.js";
import type { Request } from "./request.js";
import { sessionFolder } from "./session-projects.js";

/** All that decides which hooks a caller gets. Callers with equal assignments share an engine. */
export interface Assignment {
  agent?: Agent;
  project?: string;
  /** The configs that the user asked for, besides Barbless's own. */
  asked: Source[];
  /** The configs that the agent reads by itself. */
  native: Source[];
  /** Whether the project's part of those is left to Barbless. */
  takesOverProject: boolean;
  /** Only the variables that loading configs reads, so that an engine holds nothing else of any session's. */
  env: Environment;
}

const CONFIG_VARIABLES = [
  ...["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"],
  ...["CLAUDE_CONFIG_DIR", "GROK_HOME", "CODEX_HOME", "GEMINI_CLI_HOME"],
  ...["CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS", "GROK_SESSION_END_HOOKS_TIMEOUT_MS"],
];

/** An agent that another one started inherits that one's variables, so only its own counts. */
const PROJECT_VARIABLE: Record<Agent, string | undefined> = {
  claude: "CLAUDE_PROJECT_DIR",
  grok: "GROK_WORKSPACE_ROOT",
  codex: undefined,
  gemini: "GEMINI_PROJECT_DIR",
};

/** Nothing, if the same event also comes through another entry. */
export function assign(request: Request): Assignment | undefined {
  const { cwd, env, sources } = request;
  const isGrokThroughClaude = request.agent === "claude" && env.GROK_HOOK_EVENT && "hookEventName" in peek(request);
  if (isGrokThroughClaude && isInstalled("grok", env)) return undefined;
  const agent = isGrokThroughClaude ? "grok" : request.agent;

  const folders = userFolders(env);
  const named = agent ? env[PROJECT_VARIABLE[agent] ?? ""] : agentProjectFolder(env);
  const project = findProject(cwd, folders.home, named || sessionFolder(peek(request), cwd, env));
  const place = { project, env };
  return {
    agent,
    project,
    asked: sources,
    native: agent ? sourcesReadBy(agent, env) : [],
    takesOverProject: agent !== undefined && !agentRunsProjectHooks(agent, place),
    env: Object.fromEntries(CONFIG_VARIABLES.map((name) => [name, env[name]])),
  };
}

/** The engine says what is wrong with an event that can't be read. */
function peek({ event }: Request): JsonObject {
  try {
    return { ...JSON.parse(new TextDecoder().decode(event)) };
  } catch {
    return {};
  }
}
