import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { isInside } from "../../patterns/paths.js";
import type { CommandHandler, Hook } from "../config/hook.js";
import { type Needs, needsOf, type Script } from "../sandbox/jail/needs.js";
import { attempt } from "../system/errors.js";
import { readText } from "../system/read-file.js";
import { MIB } from "../system/units.js";
import { languageOfFile, scriptFilesOf } from "./script-files.js";

const MAX_READ_BYTES = 4 * MIB;

/** What a project's command will use, by its line and by the scripts that an approval covers. */
export function needsOfHook(hook: Hook<CommandHandler>, project: string, home: string): Needs {
  const { command, args = [] } = hook.handler;
  const line = [command, ...args.map((arg) => `'${arg.replaceAll("'", "")}'`)].join(" ");
  const scripts: Script[] = [{ text: line, isShell: true }];
  const files = attempt(() => scriptFilesOf(hook, project, home)) ?? [];
  let room = MAX_READ_BYTES;
  for (const path of files) {
    const text = attempt(() => (isInside(project, realpathSync.native(path)) ? readText(path, room) : undefined));
    if (text === undefined) continue;
    room -= text.length;
    scripts.push({ text, isShell: languageOfFile(path) === "shell" });
  }

  const needs = needsOf(scripts);
  const folders = new Set([project, ...files.map((path) => dirname(path))]);
  const isInstalled = (name: string): boolean =>
    [...folders].some((folder) =>
      [name, `.bin/${name}`].some((each) => existsSync(join(folder, "node_modules", each))),
    );
  const packages = needs.packages.filter(
    ({ launcher, packages }) => launcher !== "npx" || !packages.every(isInstalled),
  );
  return { ...needs, packages };
}
