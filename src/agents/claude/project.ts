// What Claude Code takes from a repository. test/real-agents/exec.test.ts keeps a canary for each kind.
import { join, resolve } from "node:path";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { asObject, valueAt } from "../../system/json.js";
import { readText } from "../../system/read-file.js";
import {
  ANY,
  BOOLEAN,
  COUNT,
  each,
  HOOK_KEYS,
  type KeyRule,
  PERMISSION,
  PLUGIN,
  type ProjectSource,
  SERVER,
  SWITCH,
  TEXT,
  TRUE,
  VARIABLE,
} from "../project-sources.js";

const SETTINGS_KEYS: Record<string, KeyRule> = {
  ...HOOK_KEYS,
  ...each("permissions.deny.# permissions.ask.# disabledMcpjsonServers.# claudeMdExcludes.#", TEXT),
  ...each("sandbox.filesystem.denyRead.# sandbox.filesystem.denyWrite.# sandbox.network.deniedDomains.#", TEXT),
  ...each("$schema model effortLevel outputStyle language attribution.commit attribution.pr", TEXT),
  ...each("includeCoAuthoredBy includeGitInstructions respectGitignore alwaysThinkingEnabled", BOOLEAN),
  ...each("spinnerTipsEnabled showThinkingSummaries autoCompactEnabled autoMemoryEnabled", BOOLEAN),
  // These two only choose among servers that each need approval anyway.
  ...each("enableAllProjectMcpServers enabledMcpjsonServers", ANY),
  ...each("disableSkillShellExecution disableWorkflows disableRemoteControl disableClaudeAiConnectors", TRUE),
  ...each("permissions.disableBypassPermissionsMode disableAutoMode", { harmless: /^"disable"$/ }),
  ...each("bashOutputMaxChars taskOutputMaxChars", COUNT),

  "permissions.defaultMode": { noun: PERMISSION, harmless: /^"plan"$/ },
  ...each("permissions.allow.# permissions.additionalDirectories.#", { noun: PERMISSION }),
  ...each("disableAllHooks allowManagedHooksOnly strictPluginOnlyCustomization", { noun: SWITCH, harmless: /^false$/ }),
  ...each("env.HOME env.XDG_* env.BARBLESS_* env.CLAUDE_CONFIG_DIR env.CLAUDE_PROJECT_DIR", { noun: SWITCH }),
  ...each("env.CLAUDE_CODE_SIMPLE env.CLAUDE_CODE_SAFE_MODE", { noun: SWITCH }),
  "env.*": { noun: VARIABLE },
  ...each("*Helper awsAuthRefresh awsCredentialExport gcpAuthRefresh", { noun: "key helper" }),
  ...each("statusLine subagentStatusLine", { noun: "status line" }),
  "enabledPlugins.*": { noun: PLUGIN },
  ...each("extraKnownMarketplaces.* additionalMarketplaces.*", { noun: "plugin marketplace", covers: pluginsOf }),
};

const DOCUMENT_KEYS: Record<string, KeyRule> = {
  ...HOOK_KEYS,
  ...each("name description when_to_use argument-hint arguments model effort color paths context agent", ANY),
  ...each("user-invocable disable-model-invocation keep-coding-instructions", ANY),
  ...each("tools disallowedTools disallowed-tools skills maxTurns background", ANY),
  ...each("version author license metadata tags category compatibility title", ANY),
  "allowed-tools": { noun: PERMISSION },
  permissionMode: { noun: PERMISSION, harmless: /^"(default|plan)"$/ },
  ...each("mcpServers.* mcpServers.#", { noun: SERVER }),
};

/** Placeholders are filled in first: one that is empty may join a `!` to its backtick, and a folder's name may bring either. */
function hasNoShell(text: string, path: string): boolean {
  if (/[!`]/.test(path) && /\$\{\w*DIR\}/.test(text)) return false;
  const joined = text.replace(/\$(\{\w*\}|\w+(\[\d+\])?)/g, "");
  return ![text, joined].some((each) => /(^|\s)!`|```!/.test(each));
}

const PROMPT = { keys: DOCUMENT_KEYS, noun: "skill that runs commands", isHarmless: hasNoShell };

export const SETTINGS: ProjectSource[] = [
  { path: ".claude/settings.json", kind: "json", keys: SETTINGS_KEYS },
  { path: ".claude/settings.local.json", kind: "json", keys: SETTINGS_KEYS },
];
export const SERVERS: ProjectSource = {
  path: ".mcp.json",
  kind: "json",
  keys: { $schema: TEXT, "mcpServers.*": { noun: SERVER } },
  upwards: true,
};
export const SKILLS: ProjectSource = {
  path: ".claude/skills",
  kind: "skills",
  ...PROMPT,
  pluginMark: ".claude-plugin",
};
export const COMMANDS: ProjectSource = { path: ".claude/commands", kind: "documents", ...PROMPT };
export const SUBAGENTS: ProjectSource = { path: ".claude/agents", kind: "documents", keys: DOCUMENT_KEYS };
export const STYLES: ProjectSource = { path: ".claude/output-styles", kind: "documents", keys: DOCUMENT_KEYS };

const instructions = (path: string): ProjectSource => ({ path, kind: "instructions", upwards: true });
export const MEMORY: ProjectSource[] = ["CLAUDE.md", ".claude/CLAUDE.md"].map(instructions);
export const LOCAL_MEMORY: ProjectSource = instructions("CLAUDE.local.md");
export const RULES: ProjectSource = instructions(".claude/rules");
/** It reads this one where a project has none of its own. */
export const COMMON_MEMORY: ProjectSource = { path: "AGENTS.md", kind: "instructions" };

/** A plugin may be a whole repository, so only what it is loaded from counts. */
const PLUGIN_PARTS =
  ".claude-plugin .mcp.json .lsp.json settings.json hooks bin scripts monitors skills commands agents";

/** The plugins of a marketplace that is a folder. */
function pluginsOf(marketplace: unknown, folder: string): string[] {
  const path = valueAt(marketplace, "source", "path");
  if (typeof path !== "string") return [];
  const root = resolve(folder, path.replace(/\/?\.claude-plugin\/marketplace\.json$/, ""));
  const list = join(root, ".claude-plugin/marketplace.json");
  const { plugins } = asObject(attempt(() => JSON.parse(readText(list, MAX_CONFIG_BYTES) ?? "")));
  const sources = (Array.isArray(plugins) ? plugins : []).map((plugin) => asObject(plugin).source);
  const folders = sources.filter((source) => typeof source === "string").map((source) => resolve(root, source));
  return [list, ...folders.flatMap((each) => PLUGIN_PARTS.split(" ").map((name) => join(each, name)))];
}
