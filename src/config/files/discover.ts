import { existsSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, resolve } from "node:path";
import { AGENTS, type Agent } from "../../event/agent.js";
import { findProject, isInside, realPath } from "../../system/project.js";
import { type Environment, userFolders } from "../../system/user-folders.js";
import type { Source } from "../hook.js";
import { CONFIG_VERSION } from "../limits.js";
import type { LoadOptions } from "../load.js";
import { type ConfigFile, isObject } from "./config-file.js";
import { leadsThrough, readerByOwner } from "./ownership.js";
import type { ConfigReader, Reader } from "./reader.js";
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

/**
 * Reads the user's configs, then the plugins', then the project's. The usual places in the user's home, and `config`,
 * are the user's wherever they lead. What a variable, an option or a list of paths names is the project's if it lies there.
 */
export async function discover(options: LoadOptions, user: ConfigReader, project?: ConfigReader): Promise<Discovered> {
  const { config, cwd, env, folders, project: root, sources = ["barbless", ...AGENTS], stamps } = options;
  // An agent may be started in one folder of a repository, and the rest is no more the user's than that.
  const repository = root && findProject(root, folders.home);
  const isProjects = (path: string): boolean => repository !== undefined && leadsThrough(repository, path);
  const byOwner = project ? readerByOwner((path) => (isProjects(path) ? project : user)) : user;
  const agents = config === undefined ? AGENTS.filter((agent) => sources.includes(agent)) : [];
  const home = (agent: Agent): string => agentHome(agent, folders.home, env);

  // A project that XDG_CONFIG_HOME points into must not displace the user's hooks and settings.
  const usualPath = join(userFolders({ HOME: folders.home }).config, "hooks.json");
  const namedPath = join(folders.config, "hooks.json");
  const isMovedIn = config === undefined && namedPath !== usualPath && isProjects(namedPath);
  const ownPath = typeof config === "string" ? resolve(cwd, config) : isMovedIn ? usualPath : namedPath;
  const own = ofKnownVersion(await ownConfig(options, ownPath, user), user);

  const found: Found = config !== undefined || sources.includes("barbless") ? [own] : [];
  for (const agent of agents) {
    const folder = home(agent);
    const isUsual = folder === agentHome(agent, folders.home, {});
    const reader = isUsual ? user : project && isProjects(folder) ? project : byOwner;
    found.push(...(await USER_FILES[agent](reader, folder, reader === user ? byOwner : reader)));
  }
  for (const plugin of options.plugins ?? []) {
    const folder = resolve(cwd, plugin);
    stamps.watch(folder);
    found.push(...(await pluginFiles(byOwner, inOneSpelling(folder, root))));
  }

  if (config === undefined && project && root !== undefined) {
    if (sources.includes("barbless")) {
      for (const path of [...(isMovedIn ? [namedPath] : []), join(root, ".barbless/hooks.json")]) {
        found.push(ofKnownVersion(await project.config(path, "barbless", "json"), project));
      }
    }
    for (const agent of agents) found.push(...(await PROJECT_FILES[agent](project, join(root, `.${agent}`))));
    // Last, so that a project with very many skills has had its settings read.
    for (const agent of agents) found.push(...(await scopedFiles(project, agent, join(root, `.${agent}`))));
  }

  return {
    files: inConfigOrder(found),
    own: own ?? (user.failed(ownPath) ? "broken" : undefined),
    grokDisabled: agents.includes("grok") ? linesOf(user, join(home("grok"), "disabled-hooks")) : [],
  };
}

/** An approval holds a plugin's folder, so each way to name one in the project must give the same path. */
function inOneSpelling(folder: string, root: string | undefined): string {
  const real = realPath(folder);
  return root !== undefined && isInside(root, real) ? real : folder;
}

/** The user's come first. A variable may name a project's own folder, whose files are then found twice. */
function inConfigOrder(found: Found): ConfigFile[] {
  const files = found.filter((file) => file !== undefined);
  const distinct = new Map(files.map((each) => [JSON.stringify([each.file, each.owner, each.pluginRoot]), each]));
  return [...distinct.values()].sort((a, b) => Number(a.owner === "project") - Number(b.owner === "project"));
}

type Lookup = (reader: Reader, folder: string) => Promise<Found>;

const codexFiles: Lookup = async (reader, folder) => [
  await reader.config(join(folder, "hooks.json"), "codex", "json"),
  await reader.config(join(folder, "config.toml"), "codex", "toml"),
];

const geminiFiles: Lookup = async (reader, folder) => [
  await reader.config(join(folder, "settings.json"), "gemini", "json"),
];

/** `forListed` reads the files that a list in the folder names. */
const USER_FILES: Record<Agent, (reader: Reader, folder: string, forListed: Reader) => Promise<Found>> = {
  claude: async (reader, folder) => [
    await reader.config(join(folder, "settings.json"), "claude", "json"),
    ...(await scopedFiles(reader, "claude", folder)),
  ],
  grok: async (reader, folder, forListed) => [
    await reader.config(join(folder, "config.toml"), "grok", "toml"),
    ...(await grokFiles(reader, [join(folder, "hooks")])),
    ...(await grokFiles(forListed, linesOf(reader, join(folder, "hooks-paths")))),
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
async function grokFiles(reader: Reader, paths: string[]): Promise<Found> {
  const isJson = (path: string): boolean => path.endsWith(".json");
  const files = paths.filter(isAbsolute).flatMap((path) => (isJson(path) ? [path] : reader.list(path).filter(isJson)));
  const found: Found = [];
  for (const file of files) found.push(await reader.config(file, "grok", "json"));
  return found;
}

async function scopedFiles(reader: Reader, agent: Agent, folder: string): Promise<Found> {
  if (agent === "grok") return subagentFiles(reader, folder, agent);
  if (agent !== "claude") return [];
  return [...(await subagentFiles(reader, folder, agent)), ...(await skillFiles(reader, folder))];
}

async function pluginFiles(reader: Reader, pluginRoot: string): Promise<Found> {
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

function linesOf(reader: Reader, file: string): string[] {
  const lines = (reader.text(file) ?? "").split("\n").map((line) => line.trim());
  return lines.filter((line) => line !== "" && !line.startsWith("#"));
}
