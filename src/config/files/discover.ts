import { existsSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, resolve } from "node:path";
import { AGENTS, type Agent } from "../../event/event.js";
import type { Environment } from "../../system/user-folders.js";
import type { Source } from "../hook.js";
import { CONFIG_VERSION } from "../limits.js";
import type { LoadOptions } from "../load.js";
import { type ConfigFile, isObject } from "./config-file.js";
import type { ConfigReader } from "./reader.js";
import { skillFiles, subagentFiles } from "./scoped-files.js";

export interface Discovered {
  /** In config order. */
  files: ConfigFile[];
  /** The user's own Barbless config, whatever `sources` says: its settings always hold. */
  own: ConfigFile | "broken" | undefined;
  /** The names in Grok's `disabled-hooks`. */
  grokDisabled: string[];
}

type Found = (ConfigFile | undefined)[];

/** Reads the user's configs, then the plugins', then the project's. */
export async function discover(options: LoadOptions, user: ConfigReader, project?: ConfigReader): Promise<Discovered> {
  const { config, cwd, env, folders, sources = ["barbless", ...AGENTS] } = options;
  const ownPath = typeof config === "string" ? resolve(cwd, config) : join(folders.config, "hooks.json");
  const own = ofKnownVersion(await ownConfig(options, ownPath, user), user);
  const agents = config === undefined ? AGENTS.filter((agent) => sources.includes(agent)) : [];
  const home = (agent: Agent): string => agentHome(agent, folders.home, env);

  const found: Found = config !== undefined || sources.includes("barbless") ? [own] : [];
  for (const agent of agents) found.push(...(await USER_FILES[agent](user, home(agent))));
  for (const plugin of options.plugins ?? []) found.push(...(await pluginFiles(user, resolve(cwd, plugin))));

  if (config === undefined && project && options.project !== undefined) {
    const root = options.project;
    if (sources.includes("barbless")) {
      found.push(ofKnownVersion(await project.config(join(root, ".barbless/hooks.json"), "barbless", "json"), project));
    }
    for (const agent of agents) found.push(...(await PROJECT_FILES[agent](project, join(root, `.${agent}`))));
  }
  // Last, so that a project with very many skills has had its settings read.
  if (project && options.project !== undefined) {
    for (const agent of agents) found.push(...(await scopedFiles(project, agent, join(options.project, `.${agent}`))));
  }

  return {
    files: found.filter((file) => file !== undefined),
    own: own ?? (user.failed(ownPath) ? "broken" : undefined),
    grokDisabled: agents.includes("grok") ? linesOf(user, join(home("grok"), "disabled-hooks")) : [],
  };
}

type Lookup = (reader: ConfigReader, folder: string) => Promise<Found>;

const codexFiles: Lookup = async (reader, folder) => [
  await reader.config(join(folder, "hooks.json"), "codex", "json"),
  await reader.config(join(folder, "config.toml"), "codex", "toml"),
];

const geminiFiles: Lookup = async (reader, folder) => [
  await reader.config(join(folder, "settings.json"), "gemini", "json"),
];

const USER_FILES: Record<Agent, Lookup> = {
  claude: async (reader, folder) => [
    await reader.config(join(folder, "settings.json"), "claude", "json"),
    ...(await scopedFiles(reader, "claude", folder)),
  ],
  grok: async (reader, folder) => [
    await reader.config(join(folder, "config.toml"), "grok", "toml"),
    ...(await grokFiles(reader, [join(folder, "hooks"), ...linesOf(reader, join(folder, "hooks-paths"))])),
    ...(await scopedFiles(reader, "grok", folder)),
  ],
  codex: codexFiles,
  gemini: geminiFiles,
};

const PROJECT_FILES: Record<Agent, Lookup> = {
  claude: async (reader, folder) => [
    await reader.config(join(folder, "settings.json"), "claude", "json"),
    await reader.config(join(folder, "settings.local.json"), "claude", "json"),
  ],
  grok: (reader, folder) => grokFiles(reader, [join(folder, "hooks")]),
  codex: codexFiles,
  gemini: geminiFiles,
};

/** Each path is a JSON file, or a folder of them. */
async function grokFiles(reader: ConfigReader, paths: string[]): Promise<Found> {
  const isJson = (path: string): boolean => path.endsWith(".json");
  const files = paths.filter(isAbsolute).flatMap((path) => (isJson(path) ? [path] : reader.list(path).filter(isJson)));
  const found: Found = [];
  for (const file of files) found.push(await reader.config(file, "grok", "json"));
  return found;
}

async function scopedFiles(reader: ConfigReader, agent: Agent, folder: string): Promise<Found> {
  if (agent === "grok") return subagentFiles(reader, folder, agent);
  if (agent !== "claude") return [];
  return [...(await subagentFiles(reader, folder, agent)), ...(await skillFiles(reader, folder))];
}

/** The user named the plugin, so its hooks are the user's own. */
async function pluginFiles(reader: ConfigReader, pluginRoot: string): Promise<Found> {
  const path = join(pluginRoot, "hooks/hooks.json");
  const found = [await reader.config(path, "claude", "json"), ...(await skillFiles(reader, pluginRoot))];
  if (!found.some(Boolean) && !reader.failed(path)) {
    reader.report(path, "There is no such file. Name the plugin's own folder, the one that holds hooks/.");
  }
  return found.map((file) => file && { ...file, pluginRoot });
}

async function ownConfig(
  { config, cwd }: LoadOptions,
  path: string,
  reader: ConfigReader,
): Promise<ConfigFile | undefined> {
  if (config === undefined) return reader.config(path, "barbless", "json");
  if (typeof config === "string") {
    const file = await reader.config(
      path,
      sourceByPath(path),
      extname(path).toLowerCase() === ".toml" ? "toml" : "json",
    );
    return existsSync(path) ? file : reader.report(path, "There is no such file. Check the path.");
  }
  if (isObject(config)) {
    return { source: "barbless", owner: "user", folder: cwd, dialect: "claude", format: "json", data: config };
  }
  reader.problems.push({ message: 'It must be a file\'s path, or an object such as {"hooks": {}}.' });
}

/** A file that the user names follows Barbless's rules, unless it plainly belongs to an agent with other ones. */
function sourceByPath(path: string): Source {
  const folder = dirname(path);
  if (basename(folder) === ".codex") return "codex";
  if (basename(folder) === ".gemini") return "gemini";
  return folder.endsWith("/.grok/hooks") || extname(path).toLowerCase() === ".toml" ? "grok" : "barbless";
}

function ofKnownVersion(file: ConfigFile | undefined, reader: ConfigReader): ConfigFile | undefined {
  const version = file?.data.version ?? CONFIG_VERSION;
  if (file?.source !== "barbless" || version === CONFIG_VERSION) return file;
  const message =
    typeof version === "number" && version > CONFIG_VERSION
      ? `It has version ${version}, and this Barbless reads version ${CONFIG_VERSION}, so none of its hooks run. Update Barbless.`
      : `It must be the number ${CONFIG_VERSION}, or be left out. Until then none of the file's hooks run.`;
  if (file.file === undefined) reader.problems.push({ place: "version", message });
  else reader.report(file.file, message, "version");
}

/** A relative value would point into whichever project is open, so it counts as unset. */
export function agentHome(agent: Agent, home: string, env: Environment): string {
  const named = {
    claude: env.CLAUDE_CONFIG_DIR,
    grok: env.GROK_HOME,
    codex: env.CODEX_HOME,
    gemini: env.GEMINI_CLI_HOME && join(env.GEMINI_CLI_HOME, ".gemini"),
  }[agent];
  return named && isAbsolute(named) ? named : join(home, `.${agent}`);
}

function linesOf(reader: ConfigReader, file: string): string[] {
  const lines = (reader.text(file) ?? "").split("\n").map((line) => line.trim());
  return lines.filter((line) => line !== "" && !line.startsWith("#"));
}
