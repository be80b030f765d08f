import { existsSync, lstatSync } from "node:fs";
import { basename, delimiter, isAbsolute, join, relative } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { InputError } from "../../system/errors.js";
import { readBytes } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";
import { type Environment, userFolders } from "../../system/user-folders.js";
import { isExecutable, launcherFolder, shellQuoted } from "./launcher-file.js";

const MARK = " # Added by barbless install";
/** Ends the line in a file that `install` made, which `uninstall` then removes if it has nothing else. */
const MADE = ", with this file";
const MAX_BYTES = 16 * MIB;

export interface StartUpFile {
  file: string;
  /** What puts the launchers first on the PATH. */
  line: string;
  /** Whether the user has this shell, and it reads this file. */
  isUsed: boolean;
}

/** A file's bytes, one character each, so that any encoding is kept. `undefined` is no file. */
export interface StartUpEdit {
  before: string | undefined;
  after: string | undefined;
}

/** A shell's later file may put other folders first, so the line ends both the first that it reads and the last. */
export function startUpFiles(env: Environment): StartUpFile[] {
  const { home } = userFolders(env);
  const folder = launcherFolder(env);
  if (/[:\n\r]/.test(folder)) {
    throw new InputError(`${folder} can't be on a PATH, for its colon or line break. Point XDG_DATA_HOME elsewhere.`);
  }
  // People share these files between machines.
  const spelled = (quote: (text: string) => string): string =>
    isInside(home, folder) ? `"$HOME"${quote(`/${relative(home, folder)}`)}` : quote(folder);
  const posix = `export PATH=${spelled(shellQuoted)}:"$PATH"`;
  const fish = `set -gx PATH ${spelled((text) => `'${text.replace(/['\\]/g, "\\$&")}'`)} $PATH`;
  const named = (variable: string, usual: string): string =>
    isAbsolute(env[variable] ?? "") ? (env[variable] as string) : usual;

  const logins = [".bash_profile", ".bash_login", ".profile"].map((name) => join(home, name));
  const login = logins.find(existsSync) ?? logins.at(-1);
  const shells: [name: string, line: string, files: string[]][] = [
    ["bash", posix, [join(home, ".bashrc"), ...logins]],
    ["zsh", posix, [".zshenv", ".zshrc"].map((name) => join(named("ZDOTDIR", home), name))],
    ["fish", fish, [join(named("XDG_CONFIG_HOME", join(home, ".config")), "fish/config.fish")]],
  ];
  return shells.flatMap(([name, line, files]) => {
    const isOnPath = (env.PATH ?? "").split(delimiter).some((each) => isExecutable(join(each, name)));
    const has = basename(env.SHELL ?? "") === name || isOnPath || files.some(existsSync);
    return files.map((file) => ({ file, line, isUsed: has && (file === login || !logins.includes(file)) }));
  });
}

/** The file with this line as its last, and no other of Barbless's. Without a line, it has none. */
export function editOf(file: string, line?: string): StartUpEdit {
  const before = readBytes(file, MAX_BYTES)?.toString("latin1");
  if (before === undefined && line && lstatSync(file, { throwIfNoEntry: false })) {
    throw new InputError(`${file} is a link that leads nowhere.`);
  }
  const lines = (before ?? "").split(/(?<=\n)/);
  const isOwn = (each: string): boolean => [MARK, MARK + MADE].some((end) => each.trimEnd().endsWith(end));
  const isMade = before === undefined || lines.some((each) => each.trimEnd().endsWith(MARK + MADE));
  const rest = lines.filter((each) => !isOwn(each)).join("");
  if (line === undefined) return { before, after: isMade && rest === "" ? undefined : rest };
  const own = Buffer.from(`${line}${MARK}${isMade ? MADE : ""}\n`).toString("latin1");
  return { before, after: `${rest}${/(^|\n)$/.test(rest) ? "" : "\n"}${own}` };
}
