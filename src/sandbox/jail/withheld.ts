// Tells what a hook reached for and did not get, even if it swallowed the error. Some of that leaves a trace: a blank
// file that was read, a counter of the jail's network. The rest is known only from what its scripts say.

import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isSecretPath } from "../../../patterns/guarded-paths.js";
import { isInside } from "../../../patterns/paths.js";
import { attempt } from "../../system/errors.js";
import { isFile } from "../../system/file-kind.js";
import { checkoutOf, isBare, worktreeAround } from "../../system/git-folders.js";
import type { HookCall } from "../hook-call.js";
import { literalGlob } from "../host/files/globs.js";
import { isRecord } from "./git/records.js";
import type { Jailed } from "./index.js";
import { shelfIn } from "./layer.js";
import type { Needs } from "./needs.js";
import { listed, type Note, RUN_FREE, shown, toGrant } from "./notes.js";
import { FETCH_AGAIN, managersComplaint } from "./packages/errors.js";
import { pathsSetIn } from "./set-paths.js";
import type { Area } from "./stage.js";
import { realPaths } from "./system-mounts.js";
import type { Workspace } from "./workspace.js";

const MAX_WATCHED_SECRETS = 32;
const GITS_BULK = /^(?:objects|modules|branches|commondir|lfs|rr-cache)$/;
/** Their absence changes nothing, or the jail has its own. */
const NOT_MISSED = /^(?:HOME|PWD|OLDPWD|TMPDIR|TMP|TEMP|SHLVL|_|XDG_\w+|UV_\w+|COLUMNS|LINES|COLORTERM|HOSTNAME)$/;

export const NO_NETWORK: Note = {
  key: "network",
  text: `It tried to use the network, which the jail lacks. ${RUN_FREE}`,
};
const SAME_PARENT: Note = {
  key: "parent",
  text: `It uses its parent's process id, which in the jail is the same in all sessions. Have it use the event's \`session_id\`. ${RUN_FREE}`,
};
const NO_TRANSCRIPT = `It reads the conversation's transcript, which it was not given. ${toGrant("transcript", true)}`;

/** The variables that a hook's scripts use, and that `has` says it will not get although the user has them. */
export function missedVariables(needs: Needs, env: HookCall["env"], has: (name: string) => boolean): string[] {
  return [...needs.variables].filter(
    (name) => Object.hasOwn(env, name) && env[name] && !NOT_MISSED.test(name) && !has(name),
  );
}

/** The paths in the user's home that a hook's scripts name, and that are there. */
export function missedHomeFiles(needs: Needs, home: string, isShown: (name: string) => boolean): string[] {
  return needs.homeFiles.filter((name) => existsSync(join(home, name)) && !isShown(name));
}

interface Sight {
  has(variable: string): boolean;
  /** Whether the hook is not shown a path. */
  isOutside(path: string): boolean;
  /** The paths in its event. */
  named: string[];
}

/** What is known before the run. */
export function foreseen(jailed: Jailed, call: HookCall, needs: Needs, { has, isOutside, named }: Sight): Note[] {
  const { folders, policy, event } = call;
  const notes: Note[] = [];
  const variables = missedVariables(needs, call.env, has);
  for (const name of variables.filter((each) => call.agentVariables.barred.has(each))) {
    notes.push({
      key: name,
      text: `It uses ${name}, through which a jailed hook may not steer the agent. ${RUN_FREE}`,
    });
  }
  const grantable = variables.filter((name) => !call.agentVariables.barred.has(name));
  if (grantable.length > 0) {
    const text = `It uses ${listed(grantable)}, which you have set and it was not given. ${toGrant("env", grantable)}`;
    notes.push({ key: `env ${grantable}`, text });
  }

  const shelf = shelfIn(jailed.layerFolder, "home");
  const isShown = (name: string): boolean => existsSync(join(shelf, name)) || !isOutside(join(folders.home, name));
  const files = missedHomeFiles(needs, folders.home, isShown).map((name) => `~/${name}`);
  if (files.length > 0) {
    const text = `It names ${listed(files)}, but has a home of its own. Copy what it may see to ${shown(shelf)}. ${RUN_FREE}`;
    notes.push({ key: `home ${files}`, text });
  }
  const isOwn = (path: string): boolean =>
    jailed.tempFiles.some(([each]) => each === path) ||
    (isInside("/tmp", path) && existsSync(shelfIn(jailed.layerFolder, path)));
  const unseen = [
    ...needs.fixedPaths.filter((path) => isOutside(path) && !isOwn(path) && isMissed(path)),
    ...pathsSetIn(needs.settings, call.project ?? "/", folders.home).filter(
      (path) => isOutside(path) && !isOwn(path) && !isSecretPath(path) && existsSync(path),
    ),
    ...(needs.usesGit || needs.words.has(".git")
      ? unshownInGit(jailed.roots).filter((path) => needs.words.has(basename(path)))
      : []),
  ];
  if (unseen.length > 0) {
    notes.push({
      key: `files ${unseen}`,
      text: `It names ${listed(unseen)}, which the jail doesn't show. ${RUN_FREE}`,
    });
  }
  if (needs.readsTranscript && !policy.grants.transcript && existsSync(event.session.transcriptPath ?? "")) {
    notes.push({ key: "transcript", text: NO_TRANSCRIPT });
  }
  if (needs.usesParentId) notes.push(SAME_PARENT);
  const repository = needs.usesGit && named.find((path) => isOutside(path) && existsSync(join(path, ".git")));
  if (repository) {
    const text = `It uses git, but can't see the repository ${shown(repository)}, which the call names. ${RUN_FREE}`;
    notes.push({ key: `repository ${repository}`, text });
  }
  return [...notes, ...notWhereAgentIs(jailed, needs, event.session.cwd)];
}

/** Guards name the system's folders only to protect them. */
function isMissed(path: string): boolean {
  return /^\/(?:etc|var)\//.test(path) ? isFile(path) : existsSync(path);
}

/** The agent itself would have started the hook in the folder to which it has gone. */
function notWhereAgentIs({ start }: Jailed, needs: Needs, cwd: string): Note[] {
  const [folder] = realPaths([cwd]);
  if (!folder || folder === start.cwd || !isInside(start.cwd, folder)) return [];
  // A hook follows the agent into a worktree, or its runner says why it did not.
  if (worktreeAround(folder, start.cwd)) return [];
  const there = new Set(attempt(() => readdirSync(folder)));
  const missed = needs.bareNames.filter((name) => there.has(name) && name !== ".git");
  for (let each = folder; needs.usesGit && each !== start.cwd; each = dirname(each)) {
    if (existsSync(join(each, ".git"))) missed.push(`the repository ${relative(start.cwd, each)}`);
  }
  if (missed.length === 0) return [];
  const text =
    `It ran in ${shown(start.cwd)}, and so may overlook ${listed(missed)} in ${shown(folder)}, where the agent is. ` +
    "Have the hook change to the event's `cwd`.";
  return [{ key: `elsewhere ${missed}`, text }];
}

/** What other tools keep in git's folder, such as the mark that a check has passed. */
function unshownInGit(trees: string[]): string[] {
  const checkouts = trees.flatMap((tree) => checkoutOf(join(tree, ".git")) ?? []);
  return [...new Set(checkouts.flatMap(({ own, store }) => [own, store]))].flatMap((folder) =>
    (attempt(() => readdirSync(folder)) ?? []).flatMap((name) =>
      isRecord(name) || GITS_BULK.test(name) ? [] : join(folder, name),
    ),
  );
}

/** For a hook that uses git, if the jail turns out to have no repository to show although git would find one. */
export function withoutGit(project: string): Note | undefined {
  const note = (why: string): Note => ({
    key: "no git",
    text: `It uses git, but the jail shows no repository, as this one ${why}. ${RUN_FREE}`,
  });
  if (isBare(project)) return note("is bare");
  for (let folder = project; folder !== dirname(folder); folder = dirname(folder)) {
    if (!attempt(() => statSync(join(folder, ".git")))) continue;
    return folder === project
      ? note("keeps its objects elsewhere, as a submodule or a shared clone does")
      : note(`starts above the project. Start the agent in ${shown(folder)} to show it`);
  }
  return undefined;
}

/** The secrets that get a stand-in: those that the hook or its event names, and then those near the top. */
export function watchedSecrets(areas: Area[], { words }: Jailed): string[] {
  const named = new Set(words);
  const rank = (path: string): number => (named.has(basename(path)) ? 0 : 4096) + path.length;
  const isOwn = ({ path, shelf = "" }: Area, file: string): boolean => existsSync(shelf + file.slice(path.length));
  return areas.flatMap((area) =>
    (area.hiddenFiles ?? [])
      .map((file) => ({ file, rank: rank(file) }))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, MAX_WATCHED_SECRETS)
      .flatMap(({ file }) => (isOwn(area, file) ? [] : file)),
  );
}

export interface Traces {
  /** The stand-ins that were read. */
  read: string[];
  report: string[];
  exitCode: number;
  stdout: string;
  stderr: string;
  stdin: string;
}

/** What is known after the run. */
export function traced(traces: Traces, jailed: Jailed, { areas }: Workspace): Note[] {
  const { report } = traces;
  const notes = [...jailed.notes];
  for (const path of traces.read) {
    const tree = jailed.trees.find((each) => isInside(each, path));
    if (jailed.transcripts.includes(path)) notes.push({ key: "transcript", text: NO_TRANSCRIPT });
    else if (!tree) {
      const text = `It read ${shown(path)}, which lies outside the project and is blank to it. ${RUN_FREE}`;
      notes.push({ key: `read ${path}`, text });
    }
  }
  const secrets = jailed.trees.flatMap((tree) =>
    traces.read.flatMap((path) => (isInside(tree, path) ? relative(tree, path) : [])),
  );
  if (secrets.length > 0) {
    const text = `It read ${listed(secrets)}, which may hold secrets and so is blank to it. ${toGrant("read", secrets.map(literalGlob))}`;
    notes.push({ key: `read ${secrets}`, text });
  }
  // A look for a file that a folder lacks leaves no trace.
  const folders = areas.flatMap(({ path, hiddenFolders = [] }) =>
    hiddenFolders.flatMap((folder) => (jailed.words.includes(basename(folder)) ? relative(path, folder) : [])),
  );
  if (folders.length > 0) {
    const cure = toGrant(
      "read",
      folders.map((name) => `${literalGlob(name)}/**`),
    );
    notes.push({
      key: `read ${folders}`,
      text: `It may look in ${listed(folders)}, which holds secrets and so is empty to it. ${cure}`,
    });
  }
  if (jailed.withoutGit && !areas.some(({ kind }) => kind === "git")) notes.push(jailed.withoutGit);
  if (hasTriedNetwork(report)) notes.push(NO_NETWORK);
  if (report.includes("left")) {
    notes.push({ key: "left", text: `It left a process running, which ended with the jail. ${RUN_FREE}` });
  }
  // If that is all it said, the hook is reported as broken.
  const complaint = managersComplaint(traces.stdout, traces.stderr, traces.stdin);
  if (complaint?.isAll && traces.exitCode !== 0) return notes;
  if (complaint)
    notes.push({ key: "launcher", text: `A package manager in it failed (${shown(complaint.line)}). ${FETCH_AGAIN}` });
  else if (jailed.unfetched.length > 0) {
    notes.push({
      key: "launcher",
      text: `It may need ${listed(jailed.unfetched)}, which was not fetched. ${FETCH_AGAIN}`,
    });
  }
  return notes;
}

/** A name is looked up at a port where nobody listens, an address has no route, and no local server answers. */
function hasTriedNetwork(report: string[]): boolean {
  const rows = report.map((line) => line.split(/\s+/));
  const counter = (protocol: string, name: string): number => {
    const [names = [], values = []] = rows.filter(([first]) => first === protocol);
    return Number(values[names.indexOf(name)]);
  };
  const sixes = rows.filter(([name]) => name === "Ip6OutNoRoutes").map(([, value]) => Number(value));
  return [counter("Ip:", "OutNoRoutes"), counter("Udp:", "NoPorts"), counter("Tcp:", "AttemptFails"), ...sixes].some(
    (count) => count > 0,
  );
}
