// The paths outside the project that a tool call names. A guard may want to look at them.

import { closeSync, lstatSync, realpathSync, utimesSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { holdsSecrets } from "../../../patterns/guarded-paths.js";
import { isInside } from "../../../patterns/paths.js";
import { parseShell } from "../../../patterns/shell/parse.js";
import { type Event, toolOf } from "../../event/event.js";
import { attempt } from "../../system/errors.js";
import { MIB } from "../../system/units.js";
import type { Environment, UserFolders } from "../../system/user-folders.js";
import { openVersion } from "./commit-file.js";
import { realPaths } from "./system-mounts.js";

const MAX_PATHS = 32;
const MAX_PATH_LENGTH = 1024;
const MAX_SHOWN_BYTES = 16 * MIB;
/** What Kerberos, grid tools and X keep in the temp folder. */
const TICKETS = /\/(?:krb5cc|x509up_|bt_u\d|\.?xauth)/i;

/** Only the call's input counts. Its output may be the repository's own words. */
export function namedPaths(event: Event, project: string, env: Environment, home: string): string[] {
  const tool = toolOf(event);
  const expand = (word: string): string =>
    word
      .replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home)
      .replace(/^\$(?:TMPDIR|\{TMPDIR(?::-[^}]*)?\})/, () => env.TMPDIR || "/tmp");
  const named: [folder: string, word: unknown][] = [];
  if (tool?.kind === "shell") {
    const line = parseShell(tool.command);
    for (const { words, assignments, redirects, directory } of line.ok ? line.commands : line.partial) {
      const all = [...words, ...assignments, ...redirects.map(({ target }) => target)];
      // As in `--body-file=PATH` and `-F body=@PATH`.
      for (const { text } of all) named.push([directory, text.replace(/^(?:[\w-]+=){0,2}@?/, "")]);
    }
  } else if (tool?.kind === "edit") for (const { path, movedTo } of tool.changes) named.push([".", movedTo ?? path]);
  else for (const value of Object.values(tool?.input ?? {})) if (`${value}`.startsWith("/")) named.push([".", value]);

  const paths = new Set<string>();
  for (const [folder, word] of named) {
    if (typeof word !== "string" || word.length > MAX_PATH_LENGTH || /[\0\n]/.test(word)) continue;
    const path = resolve(event.session.cwd, expand(folder), expand(word));
    if (!isInside(project, path) && attempt(() => lstatSync(path, { throwIfNoEntry: false }))) paths.add(path);
    if (paths.size >= MAX_PATHS) break;
  }
  return [...paths];
}

/** The real path, if it is a plain file that the user or the agent has left in a temp folder, and in none of `trees`. */
export function tempFileAt(path: string, env: Environment, folders: UserFolders, trees: string[]): string | undefined {
  const [stats, real] = [attempt(() => lstatSync(path)), attempt(() => realpathSync.native(path))];
  if (!real || !stats?.isFile() || stats.nlink > 1 || stats.uid !== process.getuid?.()) return undefined;
  const personal = [...trees, ...realPaths(Object.values(folders))];
  const temps = realPaths(["/tmp", "/var/tmp", env.TMPDIR ?? "/tmp"]).filter(
    (each) => !["/", ...personal].includes(each),
  );
  // The innermost counts, as a temp folder may lie in the home, and a home in the temp folder.
  const [innermost = ""] = [...personal, ...temps]
    .filter((each) => isInside(each, real))
    .sort((a, b) => b.length - a.length);
  const isSecret = [path, real].some((each) => holdsSecrets(each) || TICKETS.test(each));
  return temps.includes(innermost) && stats.size <= MAX_SHOWN_BYTES && !isSecret ? real : undefined;
}

/** Others can write in a temp folder, so this follows no link that has come since. */
export function copyTempFile(real: string, to: string): void {
  const { fd, bytes, stats } = openVersion(real);
  closeSync(fd);
  writeFileSync(to, bytes, { mode: Number(stats.mode) & 0o777 });
  utimesSync(to, stats.atime, stats.mtime);
}
