// Grok loads all of a folder that it trusts, and has no flag to undo that for one run. Of any other it loads nothing.
import { resolve } from "node:path";
import { InputError } from "../../system/errors.js";
import { asObject } from "../../system/json.js";
import { COMMANDS, SERVERS, SETTINGS, SKILLS, SUBAGENTS } from "../claude/project.js";
import {
  ANY,
  COUNT,
  each,
  HOOK_KEYS,
  type KeptFile,
  PERMISSION,
  PLUGIN,
  type ProjectSource,
  SERVER,
  TEXT,
} from "../project-sources.js";
import { findFlag, sessionUnless, takeFlag } from "../setup/arguments.js";
import { instructionsIn } from "../setup/instructions.js";
import type { Launch } from "../setup-rules.js";
import { distrust, trustFile, trusts } from "./trust.js";

const CONFIG: ProjectSource = {
  path: ".grok/config.toml",
  kind: "toml",
  keys: {
    ...each("permission.deny.# permission.ask.#", TEXT),
    "permission.rules.#": {
      noun: PERMISSION,
      harmless: /^\{("(tool|pattern)":"([^"\\]|\\.)*",)*"action":"(deny|ask)"(,"(tool|pattern)":"([^"\\]|\\.)*")*\}$/,
    },
    "permission.allow.#": { noun: PERMISSION },
    "mcp.max_output_bytes": COUNT,
    "mcp_servers.*": { noun: SERVER },
    "plugins.paths.#": { noun: PLUGIN, covers: (path, folder) => [resolve(folder, String(path))] },
    "plugins.enabled.#": { noun: PLUGIN },
  },
};
const INSTRUCTIONS =
  "Agents.md Claude.md CLAUDE.md CLAUDE.local.md AGENT.md AGENTS.md .claude/CLAUDE.md .grok/rules .claude/rules .cursor/rules";

const managesOnly = sessionUnless(
  "completions doctor du export help inspect leader login logout mcp memory models plugin sessions setup trace update usage v version",
  "-h --help -v --version",
);

export const launch: Launch = {
  sources: [
    CONFIG,
    { path: ".grok/hooks", kind: "json", keys: { ...HOOK_KEYS, description: ANY } },
    { path: ".grok/lsp.json", kind: "json", keys: { "*": { noun: "language server" } } },
    { path: ".envrc", kind: "files", noun: "shell script" },
    {
      path: ".cursor/hooks.json",
      kind: "json",
      keys: { version: ANY, "hooks.*.#": { noun: "hook of another agent" } },
    },
    ...[SERVERS.path, ".cursor/mcp.json"].map((path) => ({ ...SERVERS, path, upwards: false })),
    ...SETTINGS,
    ...[".grok", ".claude", ".agents", ".cursor"].flatMap((folder): ProjectSource[] => [
      { ...SKILLS, path: `${folder}/skills` },
      { ...COMMANDS, path: `${folder}/commands` },
      { ...SUBAGENTS, path: `${folder}/agents` },
      { path: `${folder}/plugins`, kind: "files", noun: PLUGIN },
    ]),
    ...INSTRUCTIONS.split(" ").map((path): ProjectSource => ({ path, kind: "instructions" })),
    { path: ".grok", kind: "files", noun: "file of settings" },
  ],
  folderFlags: ["--cwd"],
  // `mcp doctor` starts the servers.
  isSession: (args) => managesOnly(args) || (args[0] === "mcp" && args.includes("doctor")),
  isHeadless: (args) => findFlag(args, "-p", "--single", "--prompt-file", "--prompt-json") !== undefined,
  needsInstall: true,

  obstacle({ user, project }) {
    const isTrusted = project !== undefined && trusts(user, project);
    const file = trustFile.path(user);
    if (isTrusted === undefined) {
      throw new InputError(
        `${file} can't be read, so Grok may trust this project and run what you have not. Mend or remove that file.`,
      );
    }
    if (!isTrusted || project === undefined) return undefined;
    return {
      why: "Grok trusts this folder, and has no flag to undo that for one run.",
      cost: `Unless you trust the project, Barbless sets trusted = false for it in ${file}.`,
      remove: () => distrust(user, project),
    };
  },

  start({ args, held, kept, user, project, isSession }) {
    const isTrusting = findFlag(args, "--trust") !== undefined;
    if (held.length > 0 && isTrusting) {
      throw new InputError(
        "--trust would let Grok load what you have not trusted. Leave it out, or run `barbless trust`.",
      );
    }
    const isOpen = held.length === 0 && (isTrusting || user.env.GROK_FOLDER_TRUST === "0");
    const variables: Record<string, string> = isOpen ? {} : { GROK_FOLDER_TRUST: "1" };
    if (!isSession || project === undefined) return { args, variables };
    if (isOpen || trusts(user, project)) {
      const other = findFlag(args, "--worktree-ref", "--ref", "--restore-code");
      if (other === undefined) return { args, variables };
      throw new InputError(
        `With ${other}, Grok would load another commit's programs unchecked. Check that commit out, as with \`git worktree add\`, and start grok there.`,
      );
    }

    const { text, notes } = instructionsIn(kept);
    const { value: own, rest } = takeFlag(args, "--rules");
    const rules = [own, text].filter(Boolean).join("\n\n");
    const { deny, ask } = restrictionsIn(kept);
    const isHeadless = launch.isHeadless(args);
    if (!isHeadless && ask.length > 0)
      notes.push("Grok has no flag for a project's ask rules, so until it trusts the folder they deny.");
    if (!isHeadless && held.length > 0)
      notes.push("If Grok asks whether you trust this folder, say no: it would load all that is held back.");
    const flags = [...(rules ? [`--rules=${rules}`] : []), ...[...deny, ...ask].map((rule) => `--deny=${rule}`)];
    return { args: [...flags, ...rest], variables, notes };
  },
};

const TOOLS: Record<string, string> = {
  bash: "Bash",
  read: "Read",
  edit: "Edit",
  grep: "Grep",
  mcp: "MCPTool",
  webfetch: "WebFetch",
  websearch: "WebSearch",
};
/** In a file it skips a rule that it doesn't know, but as a flag that ends it. */
const KNOWN_RULE =
  /^(\*|mcp__[\w*-]+|(Bash|Read|Edit|Write|Grep|Glob|MCPTool|WebFetch|WebSearch)(\([^\0]*[^\0\\]\))?)$/;

function restrictionsIn(kept: readonly KeptFile[]): Record<"deny" | "ask", string[]> {
  const rulesTo = (action: string): string[] =>
    kept
      .flatMap(({ source, data }) => {
        const table = asObject(source === CONFIG ? data.permission : SETTINGS.includes(source) && data.permissions);
        const verbose = [table.rules]
          .flat()
          .map(asObject)
          .filter((rule) => rule.action === action);
        const spelled = verbose.map(({ tool, pattern }) => `${TOOLS[String(tool)]}${pattern ? `(${pattern})` : ""}`);
        return [table[action], spelled].flat().map(String);
      })
      .filter((rule) => KNOWN_RULE.test(rule));
  return { deny: rulesTo("deny"), ask: rulesTo("ask") };
}
