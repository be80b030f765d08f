import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { holdsSecrets } from "../../patterns/guarded-paths.js";
import { isInside } from "../../patterns/paths.js";
import type { CommandHandler, Hook } from "../config/hook.js";
import { type Needs, needsOf, type Script } from "../sandbox/jail/needs.js";
import { attempt } from "../system/errors.js";
import { readText } from "../system/read-file.js";
import { MIB } from "../system/units.js";
import { scriptsReachedBy, settingsNamedBy } from "./scripts/reached-files.js";
import { languageOfFile, scriptFilesOf } from "./scripts/script-files.js";

const MAX_READ_BYTES = 4 * MIB;
/** How many scripts are searched for more, and how many may be found. */
const MAX_GUESSES = 100;

/** What a project's command will use, by its line, the scripts that an approval covers, and those that they reach. */
export function needsOfHook(hook: Hook<CommandHandler>, project: string, home: string): Needs {
  const { command, args = [] } = hook.handler;
  const line = [command, ...args.map((arg) => `'${arg.replaceAll("'", "")}'`)].join(" ");
  const files = attempt(() => scriptFilesOf(hook, project, home)) ?? [];
  let room = MAX_READ_BYTES;
  const read = new Map<string, Script>();
  const take = (path: string): void => {
    const text = attempt(() => (isInside(project, realpathSync.native(path)) ? readText(path, room) : undefined));
    if (text === undefined) return;
    room -= text.length;
    read.set(path, { text, isShell: languageOfFile(path) === "shell" });
  };
  const needsSoFar = (): Needs => needsOf([{ text: line, isShell: true }, ...read.values()]);
  files.forEach(take);
  const [covered, count] = [needsSoFar(), read.size];

  const isPlain = (path: string): boolean =>
    attempt(() => realpathSync.native(path)) === path && !holdsSecrets(relative(project, path));
  const entries = new Map<string, string>();
  let searched = 0;
  for (const [path, { text, isShell }] of read) {
    if (isShell || ++searched > MAX_GUESSES) continue;
    for (const each of scriptsReachedBy(path, text, entries.get(path) ?? path, project)) {
      if (read.has(each) || read.size >= count + MAX_GUESSES || !isPlain(each)) continue;
      entries.set(each, entries.get(path) ?? path);
      take(each);
    }
  }

  const needs = read.size > count ? needsSoFar() : covered;
  const folders = new Set([project, ...files.map((path) => dirname(path))]);
  const isInstalled = (name: string): boolean =>
    [...folders].some((folder) =>
      [name, `.bin/${name}`].some((each) => existsSync(join(folder, "node_modules", each))),
    );
  const packages = needs.packages.filter(({ manager, packages }) => manager !== "npx" || !packages.every(isInstalled));
  const settings = settingsNamedBy(needs.words, [project, ...new Set([...read.keys()].map((path) => dirname(path)))]);
  return { ...needs, approvedWords: covered.words, packages, settings };
}
