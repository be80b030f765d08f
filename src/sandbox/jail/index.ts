import { basename, dirname, join, relative, resolve } from "node:path";
import { isSecretPath } from "../../../patterns/guarded-paths.js";
import { isInside } from "../../../patterns/paths.js";
import { toolOf } from "../../event/event.js";
import type { Grants } from "../../event/grants.js";
import type { Jail } from "../../event/policy.js";
import { messageOf } from "../../system/errors.js";
import { isFile } from "../../system/file-kind.js";
import { worktreeAround } from "../../system/git-folders.js";
import type { Environment, UserFolders } from "../../system/user-folders.js";
import { GUEST_HOME, GUEST_TMP } from "../guest-call.js";
import type { HookCall } from "../hook-call.js";
import { findJail, keep } from "./bubblewrap.js";
import { jailEnvironment } from "./environment.js";
import { gitSettings } from "./git/settings.js";
import { JAILED_PLUGIN_DATA } from "./launch.js";
import { namedPaths, tempFileAt } from "./named-paths.js";
import { needsOf, wordsIn } from "./needs.js";
import type { Note } from "./notes.js";
import { takeInOldHome } from "./old-home.js";
import { keyOf } from "./packages/declared.js";
import { managerVariables, PACKAGES, packagesOf, readFetched } from "./packages/store.js";
import type { Start } from "./process.js";
import { editedFiles } from "./real-changes.js";
import type { Area, Mount } from "./stage.js";
import { homeIn, isOfEtc, isSystem, realPaths, systemMounts } from "./system-mounts.js";
import { toolchainsOf } from "./toolchains.js";
import { foreseen, withoutGit } from "./withheld.js";

/** A process to start. */
export interface Launch {
  program: string;
  args: readonly string[];
  env: Environment;
  cwd: string;
  /** For a jailed process, which only `runLaunch` can start. */
  jailed?: Jailed;
}

/** What holds for all of one hook's runs on one event. It is plain data, so that another process can take it over. */
export interface Jailed {
  start: Start;
  /** When the event came, in milliseconds of Unix time. A search for secrets that began later will do. */
  askedAt: number;
  /** The working trees that are shown, outermost first, and those of them that lie in no other. Paths are real. */
  roots: string[];
  trees: string[];
  /** All but the workspace's. */
  areas: Area[];
  mounts: Mount[];
  emptyFolders: string[];
  /** Files outside the project that the event names: those that it gets a copy of, and those that are blank to it. */
  tempFiles: [path: string, real: string][];
  blankFiles: string[];
  transcripts: string[];
  /** The names of secrets in its scripts and its event. */
  words: string[];
  /** What is withheld that its scripts use. */
  notes: Note[];
  unfetched: string[];
  withoutGit?: Note;
  /** What its scripts seem to do. It matters only in a jail without overlays. */
  listens: boolean;
  usesNetwork: boolean;
  writesFiles: boolean;
  /** The files that the agent just edited. */
  edited: string[];
  /** Globs of further files that it may really change. Absent if no grant can allow that. */
  writes?: string[];
  grants: Grants;
  folders: UserFolders;
  ownFolder: string;
  layerFolder: string;
  lockFolder: string;
}

/** Why there is no jail, and the cure. The program must not be run without it. */
export interface Unavailable {
  unavailable: string;
}

const MAX_TREES = 4;
const HOSTS = "127.0.0.1 localhost jail\n::1 localhost\n";
const PACKAGE_MANAGERS = ["uv", "uvx", "npx", "npm"];
const LISTENERS = ["tsx", "createServer", "net.createServer", "AF_UNIX", "socket.AF_UNIX", "multiprocessing"];

/** Wraps a launch in the jail. */
export async function jail(launch: Launch, caps: Jail, call: HookCall): Promise<Launch | Unavailable> {
  const { project, folders } = call;
  if (!project) return { unavailable: "The jail needs a project. Start the agent in one." };
  const bubblewrap = await findJail(call.env, project, folders);
  if ("unavailable" in bubblewrap) return bubblewrap;

  try {
    await takeInOldHome(join(call.ownFolder, "jail-home"), layerFolderOf(call));
    return await jailIn(project, launch, { bubblewrap, caps }, call);
  } catch (error) {
    return { unavailable: `Its jail can't be set up: ${messageOf(error)}` };
  }
}

async function jailIn(
  project: string,
  launch: Launch,
  how: Pick<Start, "bubblewrap" | "caps">,
  call: HookCall,
): Promise<Launch> {
  const { folders, policy, command, event, env } = call;
  const askedAt = performance.now();
  const home = homeIn(folders);
  const needs = command?.needs ?? needsOf([{ text: basename(launch.program), isShell: true }]);
  const named = namedPaths(event, project, env, folders.home);
  const tool = toolOf(event);
  const editedIn = new Set(tool?.kind === "edit" ? tool.changes.map(({ path }) => dirname(path)) : []);
  const roots = rootsOf(project, [launch.cwd, event.session.cwd, ...named, ...editedIn], home);
  const trees = roots.filter((root) => !roots.some((other) => other !== root && isInside(other, root)));
  const tools = toolchainsOf(env, trees, folders, needs.approvedWords, how.bubblewrap.emptyFile);
  const packages = packagesOf(project, folders);
  const fetched = PACKAGE_MANAGERS.some((name) => needs.words.has(name)) ? readFetched(packages.record) : undefined;
  const { inherited, assignments } = jailEnvironment(launch.env, call, home);
  const systemArgs = [...systemMounts(folders), "--symlink", "/tmp", GUEST_TMP];
  if (home !== GUEST_HOME) systemArgs.push("--symlink", home, GUEST_HOME);

  const transcripts = (command?.transcripts ?? [event.session.transcriptPath]).flatMap((path) =>
    path?.startsWith("/") && isFile(path) ? resolve(path) : [],
  );
  const mounts: Mount[] = [
    ...tools.mounts,
    { how: ["--ro-bind", keep(folders, Buffer.from(HOSTS))], path: "/etc/hosts", isFile: true },
    ...(needs.usesGit ? await gitSettings(project, folders) : []),
    ...(policy.grants.transcript ? transcripts : []).map((path) => ({ how: ["--ro-bind", path], path, isFile: true })),
  ];
  const seen = [...trees, ...mounts.map(({ path }) => path), "/proc", "/dev", "/.barbless"];
  const isOutside = (path: string): boolean =>
    !isSystem(path) && !isOfEtc(path) && !seen.some((each) => isInside(each, path));
  const outside = [...transcripts, ...named].filter(isOutside);
  const tempFiles = outside.flatMap((path): Jailed["tempFiles"] => {
    const real = !transcripts.includes(path) && tempFileAt(path, env, folders, trees);
    return real ? [[path, real]] : [];
  });
  const [cwd] = realPaths([launch.cwd]).filter((path) => roots.some((root) => isInside(root, path)));

  const inputWords = wordsIn(JSON.stringify(tool?.input ?? "").slice(0, 4096));

  const jailed: Jailed = {
    start: {
      ...how,
      systemArgs,
      cwd: cwd ?? project,
      assignments: [...tools.assignments, ...assignments, ...managerVariables(fetched?.indexes, true)],
      command: [launch.program, ...launch.args],
    },
    askedAt: performance.timeOrigin + askedAt,
    trees,
    roots,
    areas: [
      { kind: "tmp", path: "/tmp", shelf: "tmp" },
      { kind: "home", path: home, shelf: "home" },
      ...(fetched ? [{ kind: "packages" as const, path: PACKAGES, base: packages.caches }] : []),
    ],
    mounts,
    emptyFolders: Object.values(launch.env).flatMap((value) =>
      value && dirname(value) === JAILED_PLUGIN_DATA ? join(home, relative(GUEST_HOME, value)) : [],
    ),
    tempFiles,
    blankFiles: [...outside, ...(command?.eventFiles ?? []).filter(isOutside)].filter(
      (path) => !tempFiles.some(([each]) => each === path) && isFile(path),
    ),
    transcripts,
    words: [...needs.secretWords, ...inputWords.filter(isSecretPath)],
    notes: [],
    unfetched: needs.packages.flatMap((each) => (fetched?.requests.includes(keyOf(each)) ? [] : each.packages)),
    withoutGit: needs.usesGit ? withoutGit(project) : undefined,
    listens: LISTENERS.some((name) => needs.words.has(name)),
    usesNetwork: needs.usesNetwork,
    writesFiles: needs.writesFiles || needs.changesRepository,
    edited: editedFiles(event, roots),
    writes: command && (policy.accepted?.includes("write") ? policy.grants.write : []),
    grants: policy.grants,
    folders,
    ownFolder: call.ownFolder,
    layerFolder: layerFolderOf(call),
    lockFolder: join(folders.state, "jail-turns"),
  };
  const has = (name: string): boolean =>
    name in inherited || jailed.start.assignments.some((each) => each.startsWith(`${name}=`));
  jailed.notes = foreseen(jailed, call, needs, { has, isOutside, named: [event.session.cwd, ...named] });
  return { program: "/bin/false", args: [], env: inherited, cwd: "/", jailed };
}

function layerFolderOf({ command, ownFolder }: HookCall): string {
  return command?.layerFolder ?? join(ownFolder, "jail-layer");
}

/** The project, and those of its repository's other working trees in which the paths lie. */
function rootsOf(project: string, paths: string[], home: string): string[] {
  const others = paths.flatMap((path) => worktreeAround(path, project) ?? []).filter((tree) => !isInside(tree, home));
  return [...new Set([project, ...others])].slice(0, MAX_TREES).sort((a, b) => a.length - b.length);
}
