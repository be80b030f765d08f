// The files that a hook's scripts seem to reach by a computed path. These are guesses, so no approval rests on them.

import { type Dirent, readdirSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { attempt } from "../../system/errors.js";
import { isFile } from "../../system/file-kind.js";
import { nodeImports, pythonImports } from "./local-imports.js";

const QUOTED = /["'`]([\w./@${}-]{1,200})["'`]/g;
const KNOWS_ITS_PLACE = /__file__|__dirname|import\.meta|PLUGIN_ROOT|sys\.path/;
const COMPUTED_IMPORT = /\b(?:require|import)\(\s{0,40}[^\s"')]/;
const SCRIPT = /\.(?:[cm]?[jt]s|py|sh)$/;
const SETTINGS = /\.(?:jsonc?|ya?ml|toml|ini|conf|cfg)$/;
const MAX_FOLDERS = 32;
const MAX_SETTINGS = 8;
const MAX_SEARCH_PATH = 8;

/** As after `sys.path.insert(0, root)`, or in `require(join(__dirname, "lib", name))`. `entry` is the script that starts. */
export function scriptsReachedBy(file: string, text: string, entry: string, project: string): string[] {
  const imports = (from: string): string[] =>
    extname(file) === ".py" ? pythonImports(file, text, from) : nodeImports(file, text);
  if (!KNOWS_ITS_PLACE.test(text)) return imports(entry).filter(isFile);

  const names = new Set([...text.matchAll(QUOTED)].flatMap(([, path = ""]) => path.split("/")));
  const near = [dirname(file), dirname(dirname(file))].filter((folder) => isInside(project, folder));
  const folders = namedFolders(near, names);
  const mayLackEnding = COMPUTED_IMPORT.test(text);
  const isNamed = (name: string): boolean =>
    SCRIPT.test(name) && (names.has(name) || (mayLackEnding && names.has(name.replace(/\.[cm]?[jt]s$/, ""))));
  const named = folders.flatMap((folder) =>
    entriesOf(folder).flatMap(({ name }) => (isNamed(name) ? join(folder, name) : [])),
  );
  const searched = text.includes("sys.path")
    ? folders.slice(0, MAX_SEARCH_PATH).map((folder) => join(folder, basename(file)))
    : [];
  return [...new Set([...named, ...[entry, ...searched].flatMap(imports)])].filter(isFile);
}

/** Where the settings files that the scripts name would be. The user may make one later. */
export function settingsNamedBy(words: Set<string>, folders: string[]): string[] {
  const names = [...words].filter((word) => SETTINGS.test(word)).slice(0, MAX_SETTINGS);
  if (names.length === 0) return [];
  return namedFolders(folders, words).flatMap((folder) => names.map((name) => join(folder, name)));
}

/** The folders, and those below them whose every step is named. */
function namedFolders(starts: string[], names: Set<string>): string[] {
  const found = new Set(starts);
  for (const folder of found) {
    if (found.size >= MAX_FOLDERS) break;
    for (const entry of entriesOf(folder)) {
      const isOwn = entry.isDirectory() && !/^(?:node_modules|\.git)$/.test(entry.name);
      if (isOwn && names.has(entry.name)) found.add(join(folder, entry.name));
    }
  }
  return [...found].slice(0, MAX_FOLDERS);
}

function entriesOf(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}
