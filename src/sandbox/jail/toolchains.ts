// The user's programs outside the system's folders. Only the parts that hold programs are shown, never a tool's settings.

import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { parse, stringify } from "smol-toml";
import { isSecretPath } from "../../../patterns/guarded-paths.js";
import { isInside } from "../../../patterns/paths.js";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { readText } from "../../system/read-file.js";
import type { Environment, UserFolders } from "../../system/user-folders.js";
import { SETTLED_MS } from "../../system/workspace-walk.js";
import { findIn, searchPath } from "../capabilities/programs.js";
import { keep } from "./bubblewrap.js";
import type { Mount } from "./stage.js";
import { isSystem, realPaths } from "./system-mounts.js";

/** Where a manager lies in the home, the variable that moves it, and its parts. */
const MANAGERS: [folder: string, variable: string, parts: string][] = [
  [".nvm", "NVM_DIR", "nvm.sh nvm-exec alias versions"],
  [".pyenv", "PYENV_ROOT", "bin libexec pyenv.d plugins shims version versions"],
  [".rbenv", "RBENV_ROOT", "bin libexec rbenv.d shims version versions"],
  [".local/share/mise", "MISE_DATA_DIR", "installs shims"],
  [".asdf", "ASDF_DATA_DIR", "asdf.sh bin lib plugins installs shims"],
  [".cargo", "CARGO_HOME", "bin env"],
  [".rustup", "RUSTUP_HOME", "settings.toml toolchains"],
  [".volta", "VOLTA_HOME", "bin tools/image tools/user"],
  [".bun", "BUN_INSTALL", "bin install/global/node_modules"],
  [".local/share/fnm", "FNM_DIR", "aliases node-versions"],
  [".local/share/uv/python", "UV_PYTHON_INSTALL_DIR", "."],
  [".local/share/uv/tools", "UV_TOOL_DIR", "."],
  [".local/share/pipx", "PIPX_HOME", "venvs"],
  [".linuxbrew", "HOMEBREW_PREFIX", "bin lib opt Cellar"],
  [".local/pipx", "", "venvs"],
  [".local", "", "bin lib"],
  [".", "", ".tool-versions"],
];
/** Tools' settings that may hold a registry's token, beside the usual secrets. */
const SETTINGS = /^(?:npmrc|pip\.conf|uv\.toml|\.condarc|\.?gemrc|uv-receipt\.toml|pipx_metadata\.json|\.git)$/;
/** What an installer filled. */
const BULK = /^(?:lib\w*|include|share|man|src|test|pkgs|Cellar|opt|conda-meta|ssl|node_modules)$/;
const MISE_VERSIONS = "/.barbless/mise/config.toml";
const SEARCH_DEPTH = 3;
const MAX_SEARCHED_FOLDERS = 2_000;

interface Listing {
  stamp: string;
  names: string[];
  /** Secrets, sockets and pipes. */
  covered: fs.Dirent[];
  /** The folders in which a user or a tool may have put more. */
  inner: string[];
}

const listings = new Map<string, Listing>();

export interface Toolchains {
  mounts: Mount[];
  /** `NAME=value` for the managers that lie elsewhere than in the home. */
  assignments: string[];
}

/** `named` are the words of the hook's scripts: a program among them is shown wherever on the PATH it lies. */
export function toolchainsOf(
  env: Environment,
  trees: string[],
  folders: UserFolders,
  named: ReadonlySet<string>,
  emptyFile: string,
): Toolchains {
  const path = searchPath(env).map((folder) => join(folder, "."));
  const { home, ...own } = folders;
  const closed = [...trees, ...realPaths(Object.values(own))];
  const homes = realPaths([home]);
  const isClosed = (place: string): boolean =>
    closed.some((other) => isInside(other, place)) || [...closed, ...homes].some((other) => isInside(place, other));
  // The PATH may reach the project by another name, and there meet a link of the project's.
  const isThroughTree = (place: string): boolean =>
    place !== "/" &&
    (realPaths([place]).some((real) => trees.some((tree) => isInside(tree, real))) || isThroughTree(dirname(place)));
  const isShowable = (place: string): boolean =>
    !isSystem(place) &&
    realPaths([place]).some(
      (real) =>
        !isClosed(real) && !isSecretPath(real) && (real === place || !(isClosed(place) || isThroughTree(place))),
    );

  const assignments: string[] = [];
  const managed = MANAGERS.flatMap(([folder, variable, parts]) => {
    const usual = join(folders.home, folder);
    const onPath = variable && path.find((each) => each.includes(`/${folder}/`))?.split(`/${folder}/`)[0];
    const root = isAbsolute(env[variable] ?? "") ? (env[variable] as string) : onPath ? join(onPath, folder) : usual;
    if (!fs.existsSync(root)) return [];
    if (root !== usual || env[variable]) assignments.push(`${variable}=${root}`);
    return parts.split(" ").map((part) => join(root, part));
  });
  const prefixes = [...path, dirname(process.execPath)].filter((bin) => basename(bin) === "bin").map(dirname);
  const bins = [...new Set(prefixes)].flatMap((prefix) => {
    const isInHome = [folders.home, "/home", "/root"].some((home) => isInside(home, prefix));
    // In the home, the `lib` beside a `bin` may be the source of another project.
    const hasLibraries =
      !isInHome || listingOf(join(prefix, "lib")).names.some((name) => /^(?:node_modules|python3.*)$/.test(name));
    return ["bin", ...(hasLibraries ? ["lib", "pyvenv.cfg"] : [])].map((part) => join(prefix, part));
  });

  const shown: string[] = [];
  const show = (place: string): void => {
    if (!shown.some((other) => isInside(other, place)) && isShowable(place)) shown.push(place);
  };
  for (const place of [...managed, ...bins, process.execPath].sort((a, b) => a.length - b.length)) show(place);
  // A link in a `bin` may lead anywhere. A shim is no use without its manager.
  for (const folder of path.filter((each) => !isSystem(each) && basename(each) !== "shims")) {
    for (const name of listingOf(folder).names) {
      const program = named.has(name) && findIn([folder], name);
      if (!program) continue;
      const [real = program] = shown.some((each) => isInside(each, program)) ? realPaths([program]) : [];
      // `uvx` looks for `uv` beside itself.
      show(basename(dirname(real)) === "bin" ? dirname(real) : real);
    }
  }

  const mounts = shown.map(
    (place): Mount => ({ how: ["--ro-bind-try", place], path: place, isFile: !fs.statSync(place).isDirectory() }),
  );
  const versions = miseVersions(folders);
  if (versions) {
    mounts.push({ how: ["--ro-bind", keep(folders, Buffer.from(versions))], path: MISE_VERSIONS, isFile: true });
    assignments.push(`MISE_GLOBAL_CONFIG_FILE=${MISE_VERSIONS}`);
  }
  if (shown.some((place) => place.endsWith("/installs")))
    assignments.push("MISE_OFFLINE=1", `MISE_TRUSTED_CONFIG_PATHS=${trees.join(":")}`);
  return { mounts: [...mounts, ...credentialsIn(shown, emptyFile)], assignments };
}

/** mise keeps the user's variables in the same file as the versions that its shims need. */
function miseVersions({ config }: UserFolders): string | undefined {
  const text = attempt(() => readText(join(dirname(config), "mise/config.toml"), MAX_CONFIG_BYTES));
  const tools = text ? attempt(() => Object.entries(parse(text).tools ?? {})) : undefined;
  const plain = tools?.map(([name, value]) => [
    name,
    [value].flat().map((each) => `${(each as { version?: string }).version ?? each}`),
  ]);
  return plain && stringify({ tools: Object.fromEntries(plain) });
}

/** Covers the secrets, sockets and pipes that lie near the top of what is shown, where a user or a tool puts them. */
function credentialsIn(shown: string[], emptyFile: string): Mount[] {
  const covers: Mount[] = [];
  // A `lib` is mostly an installer's, but users keep their own libraries in it too.
  const ahead = shown.map((folder) => ({ folder, depth: BULK.test(basename(folder)) ? SEARCH_DEPTH - 1 : 0 }));
  for (const [index, { folder, depth }] of ahead.entries()) {
    if (index >= MAX_SEARCHED_FOLDERS) break;
    const { covered, inner } = listingOf(folder);
    for (const entry of covered) {
      const isFile = !entry.isDirectory();
      const how = isFile ? ["--ro-bind", emptyFile] : ["--size", "4096", "--tmpfs"];
      covers.push({ how, path: join(folder, entry.name), isFile });
    }
    if (depth < SEARCH_DEPTH) for (const name of inner) ahead.push({ folder: `${folder}/${name}`, depth: depth + 1 });
  }
  return covers;
}

/** A folder is listed again only if it has changed. */
function listingOf(folder: string): Listing {
  const stats = attempt(() => fs.statSync(folder, { throwIfNoEntry: false }));
  const listing: Listing = { stamp: `${stats?.ino}:${stats?.ctimeMs}`, names: [], covered: [], inner: [] };
  const known = listings.get(folder);
  if (known?.stamp === listing.stamp) return known;
  if (!stats?.isDirectory()) return listing;
  if (Date.now() - stats.ctimeMs > SETTLED_MS) listings.set(folder, listing);
  for (const entry of attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
    const { name } = entry;
    listing.names.push(name);
    if (entry.isSymbolicLink()) continue;
    const isSecret = SETTINGS.test(name) || isSecretPath(`${basename(folder)}/${name}`);
    if (isSecret || !(entry.isFile() || entry.isDirectory())) listing.covered.push(entry);
    else if (entry.isDirectory() && !BULK.test(name) && name !== "bin") listing.inner.push(name);
  }
  return listing;
}
