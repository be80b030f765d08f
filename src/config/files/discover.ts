import { existsSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import type { HookFiles } from "../../agents/config-rules.js";
import { agentHome, COMMON, PROFILES } from "../../agents/profiles.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { checkoutsSharedWith } from "../../system/git-folders.js";
import { isObject } from "../../system/json.js";
import { findProject, levelsOf, OWN_FOLDER, realPath } from "../../system/project.js";
import { userFolders } from "../../system/user-folders.js";
import { GUARDED_EVENT } from "../events.js";
import { rankOf, type Source } from "../hook.js";
import type { LoadOptions } from "../load.js";
import { adoptedFiles } from "./adopted.js";
import type { ConfigFile } from "./config-file.js";
import { isScoped, linesOf, readHookFiles } from "./hook-files.js";
import { asOrganisations, ORGANISATION_FOLDER } from "./organisation.js";
import { leadsThrough, readerByOwner } from "./ownership.js";
import { ConfigReader, type Reader, versionFault } from "./reader.js";

interface Discovered {
  /** In config order. */
  files: ConfigFile[];
  /** The user's own Barbless config, whatever `sources` says: its settings always hold. */
  own: ConfigFile | undefined;
  /** For each agent that keeps a list of hooks that are off, the native names in it. */
  disabled: Map<Source, string[]>;
}

const OWN_FILE = "hooks.json";
const MISNAMED = /^(hooks?|config|settings|barbless)(\.(json[c5]?|ya?ml|toml|txt))+\s*$/i;

type Found = (ConfigFile | undefined)[];

/**
 * Reads the organisation's config, the user's, then the plugins', then the project's. The usual places in the user's home, and `config`,
 * are the user's wherever they lead. What a variable, an option or a list of paths names is the project's if it lies there.
 */
export async function discover(options: LoadOptions, user: ConfigReader, project?: ConfigReader): Promise<Discovered> {
  const { config, cwd, env, folders, project: root, sources = ["barbless", ...AGENTS], stamps } = options;
  // An agent may be started in one folder of a repository, and the rest is no more the user's than that.
  const repository = root && findProject(root, folders.home);
  const isProjects = (path: string): boolean => repository !== undefined && leadsThrough(repository, path);
  const byOwner = project ? readerByOwner((path) => (isProjects(path) ? project : user)) : user;
  const agents = config === undefined ? AGENTS.filter((agent) => sources.includes(agent)) : [];

  const wanted = (agent: Agent, declared: readonly HookFiles[]): HookFiles[] =>
    declared.filter((each) => !isScoped(each) || !options.onlySettingsOf?.includes(agent));

  // A project that XDG_CONFIG_HOME points into must not displace the user's hooks and settings.
  const usualPath = join(userFolders({ HOME: folders.home }).config, OWN_FILE);
  const namedPath = join(folders.config, OWN_FILE);
  const isMovedIn = config === undefined && namedPath !== usualPath && isProjects(namedPath);
  const ownPath = typeof config === "string" ? resolve(cwd, config) : isMovedIn ? usualPath : namedPath;
  const own = await ownConfig(options, ownPath, user);

  const found: Found = config !== undefined || sources.includes("barbless") ? [own] : [];
  if (config === undefined && sources.includes("barbless"))
    found.push(...(await adoptedFiles(dirname(ownPath), options, user)));
  const disabled: Discovered["disabled"] = new Map();
  for (const agent of agents) {
    const { files, disabledList } = PROFILES[agent].config;
    const folder = agentHome(agent, folders.home, env);
    const isUsual = folder === agentHome(agent, folders.home, {});
    const reader = isUsual ? user : project && isProjects(folder) ? project : byOwner;
    found.push(
      ...(await readHookFiles(agent, folder, wanted(agent, files.user), reader, reader === user ? byOwner : reader)),
    );
    if (disabledList) disabled.set(agent, linesOf(user, join(folder, disabledList)));
  }
  for (const plugin of options.plugins ?? []) {
    const folder = resolve(cwd, plugin);
    stamps.watch(folder);
    found.push(...(await pluginFiles(byOwner, inOneSpelling(folder, root))));
  }

  if (config === undefined && project && root !== undefined) {
    const readsOwn = sources.includes("barbless");
    if (readsOwn && isMovedIn) found.push(await project.config(namedPath, "barbless", "json"));
    // Sub-agents and skills come last, so that a project with very many has had its settings read.
    for (const scoped of [false, true]) {
      for (const level of levelsOf(root, options.start)) {
        const here: Found = [];
        const ownFolder = join(level, OWN_FOLDER);
        if (readsOwn && !scoped && project.mayHold(ownFolder)) here.push(await configIn(ownFolder, project));
        for (const agent of agents) {
          const { files, projectFolder } = PROFILES[agent].config;
          const folder = join(level, projectFolder);
          const declared = wanted(agent, files.project).filter((each) => isScoped(each) === scoped);
          if (declared.length > 0 && project.mayHold(folder)) {
            here.push(...(await readHookFiles(agent, folder, declared, project)));
          }
          if (level === root && !scoped) here.push(...(await repositorysLocalFiles(agent, root, options, project)));
        }
        found.push(...here.map((file) => (file && level !== root ? { ...file, level } : file)));
      }
    }
  }

  const isManaged = !options.isTrial && user.mayHold(ORGANISATION_FOLDER);
  const managed = isManaged ? await configIn(ORGANISATION_FOLDER, user) : undefined;
  return { files: inConfigOrder([managed && asOrganisations(managed), ...found]), own, disabled };
}

/** Git ignores an agent's local settings, so a worktree has none. Those of its repository are read as if they lay in it. */
async function repositorysLocalFiles(
  agent: Agent,
  root: string,
  { stamps }: LoadOptions,
  project: ConfigReader,
): Promise<Found> {
  const { files, projectFolder } = PROFILES[agent].config;
  const local = files.project.filter(({ path }) => path.includes(".local."));
  const found: ConfigFile[] = [];
  for (const checkout of local.length > 0 ? checkoutsSharedWith(root) : []) {
    const reader = new ConfigReader(stamps, checkout);
    found.push(...(await readHookFiles(agent, join(checkout, projectFolder), local, reader)));
    project.problems.push(...reader.problems);
  }
  return found.map((file) => ({ ...file, folder: join(root, projectFolder) }));
}

/** An approval holds a plugin's folder, so each way to name one in the project must give the same path. */
function inOneSpelling(folder: string, root: string | undefined): string {
  const real = realPath(folder);
  return root !== undefined && isInside(root, real) ? real : folder;
}

/** By their owners' rank. A variable may name a project's own folder, whose files are then found twice. */
function inConfigOrder(found: Found): ConfigFile[] {
  const files = found.filter((file) => file !== undefined);
  const distinct = new Map(files.map((each) => [JSON.stringify([each.file, each.owner, each.pluginRoot]), each]));
  return [...distinct.values()].sort((a, b) => rankOf(a) - rankOf(b));
}

async function pluginFiles(reader: Reader, pluginRoot: string): Promise<Found> {
  const found: ConfigFile[] = [];
  for (const agent of AGENTS) {
    found.push(...(await readHookFiles(agent, pluginRoot, PROFILES[agent].config.files.plugin, reader)));
  }
  const usual = join(pluginRoot, PROFILES[COMMON].config.files.plugin[0]?.path ?? "");
  if (found.length === 0 && !reader.failed(usual)) {
    reader.report(usual, "There is no such file. Name the plugin's own folder, the one that holds hooks/.");
  }
  return found.map((file) => ({ ...file, pluginRoot }));
}

async function ownConfig(
  { config, cwd, folders }: LoadOptions,
  path: string,
  reader: ConfigReader,
): Promise<ConfigFile | undefined> {
  if (config === undefined) {
    return (await configIn(dirname(path), reader)) ?? misplaced(join(folders.home, OWN_FOLDER, OWN_FILE), path, reader);
  }
  if (typeof config === "string") {
    const source = sourceByPath(path);
    const file = await reader.config(path, source, extname(path).toLowerCase() === ".toml" ? "toml" : "json");
    if (file || existsSync(path)) return file;
    reader.report(path, "There is no such file. Check the path.");
    return reader.unread(path, source);
  }
  const given = { source: "barbless", owner: "user", folder: cwd, dialect: COMMON, format: "json" } as const;
  const fault = isObject(config)
    ? versionFault(config)
    : 'It must be a file\'s path, or an object such as {"hooks": {}}.';
  if (!fault) return { ...given, data: config };
  reader.problems.push({
    place: isObject(config) ? "version" : undefined,
    message: `${fault} Until then none of its hooks run.`,
  });
  return { ...given, data: {}, fault: { isLastGood: false, events: [GUARDED_EVENT] } };
}

/** The config in one of Barbless's folders. Without one, a file that was plainly meant for it is reported. */
async function configIn(folder: string, reader: ConfigReader): Promise<ConfigFile | undefined> {
  const path = join(folder, OWN_FILE);
  const file = await reader.config(path, "barbless", "json");
  const misnamed = file ? undefined : reader.list(folder).find((each) => MISNAMED.test(basename(each)));
  return misnamed === undefined ? file : misplaced(misnamed, path, reader);
}

function misplaced(path: string, rightPath: string, reader: ConfigReader): ConfigFile | undefined {
  if (path === rightPath || !reader.mayHold(path)) return undefined;
  reader.watch(path);
  reader.report(path, `Barbless doesn't read this file. Save its hooks as JSON in ${rightPath}.`);
  return reader.unread(path, "barbless");
}

/** A file that the user names follows Barbless's rules, unless it plainly belongs to an agent with other ones. */
function sourceByPath(path: string): Source {
  const inFolder = AGENTS.find((agent) => {
    const { folder } = PROFILES[agent].config.namedFiles;
    return folder !== undefined && dirname(path).endsWith(`/${folder}`);
  });
  const extension = extname(path).toLowerCase();
  return inFolder ?? AGENTS.find((agent) => PROFILES[agent].config.namedFiles.extension === extension) ?? "barbless";
}
