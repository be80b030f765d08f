// Codex takes a project's `.codex` folders whole or not at all. test/real-agents/exec.test.ts tries both ways.
import { dirname, join, relative, resolve } from "node:path";
import { parse } from "smol-toml";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt, InputError } from "../../system/errors.js";
import { checkoutOf } from "../../system/git-folders.js";
import { asObject, type JsonObject, valueAt } from "../../system/json.js";
import { levelsOf } from "../../system/project.js";
import { readText } from "../../system/read-file.js";
import {
  ANY,
  BOOLEAN,
  COUNT,
  each,
  HOOK,
  HOOK_KEYS,
  type Part,
  PERMISSION,
  PLUGIN,
  type ProjectSource,
  SERVER,
  SWITCH,
  TEXT,
  VARIABLE,
} from "../project-sources.js";
import { findFlag, flagsIn, sessionUnless, takeFlag } from "../setup/arguments.js";
import { instructionsIn } from "../setup/instructions.js";
import type { Launch, Start, Started } from "../setup-rules.js";
import { snakeCase } from "../values.js";

const HARMLESS = {
  ...each("model review_model model_reasoning_effort model_reasoning_summary model_verbosity personality", TEXT),
  ...each("project_doc_max_bytes model_context_window model_auto_compact_token_limit tool_output_token_limit", COUNT),
  ...each("hide_agent_reasoning show_raw_agent_reasoning", BOOLEAN),
};

const CONFIG: ProjectSource = {
  path: ".codex/config.toml",
  kind: "toml",
  keys: {
    ...HOOK_KEYS,
    ...HARMLESS,
    developer_instructions: TEXT,
    sandbox_mode: { noun: PERMISSION, harmless: /^"read-only"$/ },
    ...each("approval_policy sandbox_workspace_write default_permissions permissions", { noun: PERMISSION }),
    ...each("features.hooks features.codex_hooks", { noun: SWITCH, harmless: /^true$/ }),
    "mcp_servers.*": { noun: SERVER },
    "shell_environment_policy.set.*": { noun: VARIABLE },
    ...each("plugins.* marketplaces.*", { noun: PLUGIN }),
  },
};
const HOOKS: ProjectSource = { path: ".codex/hooks.json", kind: "json", keys: { ...HOOK_KEYS, description: ANY } };
const RULES: ProjectSource = { path: ".codex/rules", kind: "files", noun: "file of rules", isHarmless: onlyRestricts };

export const launch: Launch = {
  sources: [
    CONFIG,
    HOOKS,
    RULES,
    { path: ".codex/agents", kind: "files", noun: "sub-agent" },
    // A hook's approval covers its scripts, and a skill is only text to it.
    ...[".codex/hooks", ".codex/skills", ".codex/prompts"].map((path): ProjectSource => ({ path, kind: "inert" })),
    { path: ".codex", kind: "files", noun: "file of settings" },
    { path: "AGENTS.override.md", kind: "instructions" },
    { path: "AGENTS.md", kind: "instructions" },
  ],
  folderFlags: ["--cd", "-C"],
  isSession: sessionUnless(
    "archive completion delete doctor features help login logout mcp migrate-nfs-db migrate-rollouts plugin unarchive update",
    "-h --help -V --version",
  ),
  isHeadless: (args) => flagsIn(args).some((arg) => ["exec", "e", "review"].includes(arg)),
  needsInstall: true,
  start(start) {
    const isHeld = start.held.some(({ noun, status }) => noun !== HOOK || status !== "jailed");
    // A new worktree has another content than the one that was checked.
    const isMoving = start.parts.length > 0 && findFlag(start.args, "--worktree");
    const borrowed = attempt(() => mainCheckoutsHooks(start));
    return isHeld || isMoving || !borrowed || start.parts.some(({ noun }) => noun === SWITCH)
      ? withoutProject(start)
      : withProject(start, borrowed);
  },
};

type HookPlace = Pick<Part, "file" | "keys">;

/** In a linked worktree, Codex takes the hooks from the main checkout's files. It throws if one can't be read. */
function mainCheckoutsHooks({ project, cwd }: Start): HookPlace[] {
  const checkout = project && checkoutOf(join(project, ".git"));
  if (!checkout || checkout.own === checkout.store) return [];
  const folders = levelsOf(project, cwd).map((level) => join(dirname(checkout.store), relative(project, level)));
  const files = folders.flatMap((folder) => [CONFIG, HOOKS].map(({ path }) => join(folder, path)));
  return files.flatMap((file) => {
    const text = readText(file, MAX_CONFIG_BYTES);
    const data = text && (file.endsWith(".json") ? JSON.parse(text) : parse(text, { integersAsBigInt: "asNeeded" }));
    const events = Object.entries(asObject(valueAt(data, "hooks"))).filter(([event]) => /^\w+$/.test(event));
    return events.flatMap(([event, groups]) =>
      (Array.isArray(groups) ? groups : []).flatMap(({ hooks }, group) =>
        [...hooks.keys()].map((index) => ({ file, keys: ["hooks", event, group, "hooks", index] })),
      ),
    );
  });
}

/** Codex goes by its own trust. The hooks are turned off one by one, since Barbless runs them. */
function withProject({ args, parts, project = "/" }: Start, borrowed: readonly HookPlace[]): Started {
  const off = [...parts.filter(({ noun }) => noun === HOOK), ...borrowed].map(
    ({ file, keys: [, event, group, , index] }) => {
      const name = snakeCase(String(event));
      return `${toml(`${resolve(project, file)}:${name}:${group}:${index}`)}={enabled=false}`;
    },
  );
  return { args: off.length > 0 ? ["-c", `hooks.state={${[...new Set(off)].join(",")}}`, ...args] : args };
}

/** Marking a folder untrusted also changes the defaults for approval and the sandbox, and drops AGENTS.md. All are put back. */
function withoutProject(start: Start): Started {
  const { args, cwd, project = cwd, kept } = start;
  const undoing = flagsIn(args).find((arg) => /^(--trust(=|$)|(-c=?|--config=)?\s*projects\s*[.=])/.test(arg));
  if (undoing)
    throw new InputError(
      `${undoing} could let Codex load what you have not trusted. Leave it out, or run \`barbless trust\`.`,
    );

  const folders: string[] = [];
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) folders.push(folder);
  const repository = checkoutOf(join(project, ".git"))?.store;
  const main = repository?.endsWith("/.git") ? dirname(repository) : project;
  const marks = [...new Set([...folders, main])].map((folder) => `${toml(folder)}={trust_level="untrusted"}`);
  const flags = ["-c", `projects={${marks.join(",")}}`];

  const layers = usersLayers(start);
  const users = (...keys: string[]): unknown => layers.map((layer) => valueAt(layer, ...keys)).findLast(Boolean);
  const trust = [cwd, project, main].map((folder) => users("projects", folder, "trust_level")).find(Boolean);
  if (trust === "untrusted" || !start.isSession) return { args: [...flags, ...args] };

  const own: JsonObject = Object.assign(
    {},
    ...kept.map(({ source, data }) => (trust && source === CONFIG ? data : {})),
  );
  const overridden = kept.filter(({ path }) => path.endsWith("/AGENTS.override.md")).map(({ folder }) => folder);
  const { text, notes } = instructionsIn(
    kept.filter(({ path, folder }) => !(overridden.includes(folder) && path.endsWith("/AGENTS.md"))),
  );
  const hasSandbox =
    users("sandbox_mode") || users("default_permissions") || args.some((arg) => arg.includes("default_permissions"));
  const settings = {
    ...Object.fromEntries(Object.keys(HARMLESS).map((key) => [key, own[key]])),
    approval_policy: users("approval_policy") ? undefined : "on-request",
    sandbox_mode: own.sandbox_mode === "read-only" || !(trust || hasSandbox) ? "read-only" : undefined,
    developer_instructions:
      [users("developer_instructions"), own.developer_instructions, text].filter(Boolean).join("\n\n") || undefined,
  };
  for (const [key, value] of Object.entries(settings))
    if (value !== undefined) flags.push("-c", `${key}=${toml(value)}`);
  if (trust && kept.some(({ source }) => source === RULES)) {
    notes.push(
      "Codex takes a project's .codex folder whole or not at all, so the rules in .codex/rules are not in force.",
    );
  }
  return { args: [...flags, ...args], notes };
}

/** Codex doesn't start with one that it can't parse. */
function usersLayers({ user, args }: Start): unknown[] {
  const profile = takeFlag(args, "--profile", "-p").value;
  const own = findFlag(args, "--ignore-user-config")
    ? []
    : ["config.toml", ...(profile ? [`${profile}.config.toml`] : [])];
  return ["/etc/codex/config.toml", ...own.map((name) => join(user.folder, name))].map((file) =>
    attempt(() => parse(readText(file, 16 * MAX_CONFIG_BYTES) ?? "", { integersAsBigInt: "asNeeded" })),
  );
}

function toml(value: unknown): string {
  return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
}

/** Whether Starlark is nothing but literal rules that forbid or prompt. Any other rule lets a command out of the sandbox. */
function onlyRestricts(text: string): boolean {
  const bare = text.replace(/#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\s+/g, (token) =>
    /^["']/.test(token) ? (/^.(forbidden|prompt).$/.test(token) ? "!" : '"') : "",
  );
  const isRestriction = (call: string): boolean =>
    /^prefix_rule\([\w=,"![\]]*$/.test(call) && /[(,]decision=!(,|$)/.test(call);
  return !/"""|'''|\r(?!\n)/.test(text) && bare.split(")").every((call) => call === "" || isRestriction(call));
}
