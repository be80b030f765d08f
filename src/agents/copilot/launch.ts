// Copilot CLI loads all of a folder that it trusts, and has no flag to undo that for one run. At a terminal it asks for
// that trust first. Of any other folder it still starts the language servers, and the MCP servers of custom agents.
import { InputError } from "../../system/errors.js";
import { SERVERS, SETTINGS, SKILLS, SUBAGENTS } from "../claude/project.js";
import { ANY, each, HOOK, type KeyRule, PLUGIN, type ProjectSource, SERVER, SWITCH, TEXT } from "../project-sources.js";
import { findFlag, sessionUnless } from "../setup/arguments.js";
import { EXEC_VARIABLE, type Launch, type Start } from "../setup-rules.js";
import { mayTrust } from "./trust.js";

const HOOKS: Record<string, KeyRule> = { ...each("version description $schema", ANY), "hooks.*.#": { noun: HOOK } };
const OWN_SETTINGS: Record<string, KeyRule> = {
  ...HOOKS,
  ...each("model effortLevel companyAnnouncements.#", TEXT),
  disableAllHooks: { noun: SWITCH, harmless: /^false$/ },
  ...each("enabledPlugins.* extraKnownMarketplaces.*", { noun: PLUGIN }),
};
const AGENT_KEYS: Record<string, KeyRule> = {
  ...SUBAGENTS.keys,
  ...each("target infer handoffs", ANY),
  "mcp-servers.*": { noun: SERVER },
};

/** What it leaves alone in a folder that it doesn't trust. test/real-agents/more-agents.test.ts has canaries. */
const NEEDS_TRUST = /(^|\/)(\.mcp\.json|\.github\/(hooks\/.*|mcp\.json|copilot\/[^/]*)|\.claude\/settings[^/]*)$/;

/** These bring a project's programs into a run with -p, trusted or not. */
const OPENING_VARIABLES = ["REPO_HOOKS", "WORKSPACE_MCP", "EXTENSIONS"].map(
  (name) => `GITHUB_COPILOT_PROMPT_MODE_${name}`,
);

const managesOnly = sessionUnless(
  "login help config update version sessions memories plugin mcp skill instruction sandbox completion",
  "-h --help -v --version",
);

export const launch: Launch = {
  sources: [
    { path: ".github/hooks", kind: "json", keys: { ...HOOKS, disableAllHooks: ANY } },
    { path: ".github/copilot/settings.json", kind: "json", keys: OWN_SETTINGS },
    { path: ".github/copilot/settings.local.json", kind: "json", keys: OWN_SETTINGS },
    ...[SERVERS, { ...SERVERS, path: ".github/mcp.json" }, ...SETTINGS],
    { path: ".github/lsp.json", kind: "json", keys: { "lspServers.*": { noun: "language server" } } },
    { path: ".github/extensions", kind: "files", noun: "extension" },
    ...[".github", ".claude", ".agents"].flatMap((folder): ProjectSource[] => [
      { path: `${folder}/agents`, kind: "documents", keys: AGENT_KEYS },
      { ...SKILLS, path: `${folder}/skills` },
    ]),
  ],
  folderFlags: ["-C"],
  isSession: managesOnly,
  isHeadless: (args) => findFlag(args, "-p", "--prompt") !== undefined,
  needsInstall: true,

  obstacle(start) {
    const why = whyItLoads(start);
    return why ? { why, cost: "Unless you trust the project, Copilot CLI is not started." } : undefined;
  },

  start(start) {
    const { args, held, parts, isSession } = start;
    if (!isSession || parts.length === 0) return { args };
    const why = held.length > 0 && whyItLoads(start);
    if (why) throw new InputError(`Copilot CLI was not started. ${why} Review the project with \`barbless trust\`.`);
    if (!whyTrusted(start)) return { args };
    const off = parts.find(({ noun }) => noun === SWITCH);
    // It runs the project's hooks by itself, so Barbless must not.
    return {
      args,
      variables: { [EXEC_VARIABLE]: "" },
      notes: off ? [`${off.keys.join(".")} in ${off.file} may turn your guards off here.`] : [],
    };
  },
};

function whyItLoads(start: Start): string | undefined {
  const loaded = start.held.find(({ file }) => !NEEDS_TRUST.test(file));
  return whyTrusted(start) ?? (loaded && `Copilot CLI takes ${loaded.file} even from a folder that it doesn't trust.`);
}

function whyTrusted({ args, user, cwd }: Start): string | undefined {
  const opening =
    findFlag(args, "--trust-folder") ??
    (user.env.COPILOT_ALLOW_ALL === "true" ? "COPILOT_ALLOW_ALL" : OPENING_VARIABLES.find((name) => user.env[name]));
  if (opening) return `${opening} makes Copilot CLI load the project's files.`;
  if (mayTrust(user, cwd)) return "Copilot CLI trusts this folder, and has no flag to undo that for one run.";
  return launch.isHeadless(args)
    ? undefined
    : "Without -p, Copilot CLI asks you to trust the folder, and then loads all of it.";
}
