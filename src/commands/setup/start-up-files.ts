import { existsSync, lstatSync } from "node:fs";
import { basename, delimiter, isAbsolute, join, relative } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { InputError } from "../../system/errors.js";
import { isExecutable } from "../../system/file-kind.js";
import { readBytes } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";
import { type Environment, userFolders } from "../../system/user-folders.js";
import { launcherFolder, shellQuoted } from "./launcher-file.js";

const MARK = " # Added by barbless install";
/** Ends the line in a file that `install` made, which `uninstall` then removes if it has nothing else. */
const MADE = ", with this file";
/** Ends it in a file whose last line had no break, which `uninstall` then takes out again. */
const BROKEN = ", with the line break before it";
const MAX_BYTES = 16 * MIB;

interface StartUpFile {
  file: string;
  /** What puts the launchers first on the PATH. */
  line: string;
  /** Whether the user has this shell, and it reads this file. */
  isUsed: boolean;
}

/** A file's bytes, one character each, so that any encoding is kept. `undefined` is no file. */
interface StartUpEdit {
  before: string | undefined;
  after: string | undefined;
}

/** A shell's later file may put other folders first, so the line ends both the first that it reads and the last. */
export function startUpFiles(env: Environment): StartUpFile[] {
  const { home } = userFolders(env);
  const folder = launcherFolder(env);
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
  const isOwn = (each: string): boolean => ["", MADE, BROKEN].some((end) => each.trimEnd().endsWith(MARK + end));
  const isMade = before === undefined || lines.some((each) => each.trimEnd().endsWith(MARK + MADE));
  const others = lines.filter((each) => !isOwn(each)).join("");
  const rest = lines
    .at(-1)
    ?.trimEnd()
    .endsWith(MARK + BROKEN)
    ? others.replace(/\n$/, "")
    : others;
  if (line === undefined) return { before, after: isMade && rest === "" ? undefined : rest };
  const isOpen = rest !== "" && !rest.endsWith("\n");
  const own = Buffer.from(`${line}${MARK}${isOpen ? BROKEN : isMade ? MADE : ""}\n`).toString("latin1");
  return { before, after: `${rest}${isOpen ? "\n" : ""}${own}` };
}
