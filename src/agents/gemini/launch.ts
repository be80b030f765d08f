// Gemini CLI has one switch for the project's settings and the user's hooks: whether the folder is trusted.
// With that off, Barbless is called as an extension, and runs the hooks itself.
import {
  ANY,
  BOOLEAN,
  COUNT,
  each,
  HOOK_KEYS,
  type KeyRule,
  PERMISSION,
  type ProjectSource,
  SERVER,
  SWITCH,
  TEXT,
  VARIABLE,
} from "../project-sources.js";
import { findFlag, sessionUnless } from "../setup/arguments.js";
import type { Launch, Start } from "../setup-rules.js";
import { extensionLapse } from "./extension.js";

const SETTINGS: Record<string, KeyRule> = {
  ...each("hooksConfig.enabled hooks.enabled", { noun: SWITCH, harmless: /^true$/ }),
  ...each("hooksConfig.disabled hooks.disabled", { noun: SWITCH, harmless: /^\[\]$/ }),
  ...HOOK_KEYS,
  ...each("$schema model.name tools.exclude.# mcp.excluded.#", TEXT),
  ...each("context.fileName context.fileName.# ui.theme", { harmless: /^"[\w -][\w .-]*"$/ }),
  ...each("context.fileFiltering.respectGitIgnore context.fileFiltering.respectGeminiIgnore", BOOLEAN),
  ...each("general.vimMode general.checkpointing.enabled ui.hide* ui.show* hooksConfig.notifications", BOOLEAN),
  ...each("model.maxSessionTurns context.discoveryMaxDirs", COUNT),
  "mcpServers.*": { noun: SERVER },
  ...each("tools.discoveryCommand tools.callCommand mcp.serverCommand", { noun: "tool command" }),
  ...each("tools.allowed.# general.defaultApprovalMode", { noun: PERMISSION }),
};

/** It exports them to itself and to all that it runs. These are an application's own, which no tool acts on. */
const VARIABLES: Record<string, KeyRule> = {
  ...each("GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_LOCATION GEMINI_MODEL", ANY),
  ...each("GEMINI_* GOOGLE_* GIT_* BARBLESS_* BASH_* npm_* NPM_*", { noun: VARIABLE }),
  ...each("*_KEY *_TOKEN *_SECRET *_PASSWORD *_ID *_USER *_USERNAME *_PORT PORT HOST DEBUG LOG_LEVEL NODE_ENV", ANY),
  ...each("APP_* DB_* DATABASE_* POSTGRES_* REDIS_* SMTP_* VITE_* NEXT_PUBLIC_* REACT_APP_*", ANY),
  "*": { noun: VARIABLE },
};

function restrictedMode(start: Start): string {
  const lapse = extensionLapse(start);
  const hooks = lapse ? `None of your own hooks runs either, since ${lapse}.` : "Your own hooks still run.";
  return `in its restricted mode, with no MCP server and none of the project's settings or deny rules. ${hooks}`;
}

const INERT = "GEMINI.md styleguide.md config.yaml skills hooks worktrees".split(" ");

export const launch: Launch = {
  sources: [
    { path: ".gemini/settings.json", kind: "json", keys: SETTINGS },
    { path: ".gemini/.env", kind: "dotenv", keys: VARIABLES, upwards: true },
    { path: ".env", kind: "dotenv", keys: VARIABLES, upwards: true },
    // An escape in TOML could spell the `!{` that starts a shell.
    {
      path: ".gemini/commands",
      kind: "files",
      noun: "command that runs a shell",
      isHarmless: (text) => !/!(\{|\\)|\\[uUx]/.test(text),
    },
    {
      path: ".gemini/agents",
      kind: "documents",
      keys: {
        ...each("name description display_name model temperature max_turns timeout_mins tools", ANY),
        kind: { harmless: /^"local"$/ },
        ...each("mcpServers.* mcp_servers.*", { noun: SERVER }),
      },
    },
    ...INERT.map((name): ProjectSource => ({ path: `.gemini/${name}`, kind: "inert" })),
    { path: ".gemini", kind: "files", noun: "file of settings" },
  ],
  folderFlags: [],
  isSession: sessionUnless("extension extensions gemma hook hooks mcp models skill skills", "-h --help -v --version"),
  isHeadless: (args) => findFlag(args, "-p", "--prompt") !== undefined,
  needsInstall: true,
  openingSources: [{ path: "GEMINI.md", kind: "instructions" }],
  obstacle: (start) => ({
    why: "Gemini CLI leaves out a project's settings only in its restricted mode, which needs a terminal.",
    cost: `Unless you trust the project, it starts ${restrictedMode(start)}`,
  }),
  start(start) {
    const { args, held, parts, isSession } = start;
    if (held.length > 0) {
      const notes = isSession ? [`Gemini CLI starts ${restrictedMode(start)} \`barbless trust\` ends that mode.`] : [];
      return { args, variables: { GEMINI_RESTRICTED_MODE: "true", GEMINI_CLI_TRUST_WORKSPACE: "false" }, notes };
    }
    const off = isSession ? parts.find(({ noun }) => noun === SWITCH) : undefined;
    return {
      args,
      notes: off ? [`${off.keys.join(".")} in ${off.file} turns hooks off, so your guards may not run here.`] : [],
    };
  },
};
