// The small files of git's folder: refs, indexes, config, and the state of a merge or a rebase.
import { chmodSync, lstatSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isSecretPath } from "../../../../patterns/guarded-paths.js";
import { attempt } from "../../../system/errors.js";
import { readBytes } from "../../../system/read-file.js";
import { MIB } from "../../../system/units.js";
import { type Git, linesOf, quoted } from "./run-git.js";

const MAX_RECORD_BYTES = 512 * MIB;
const MAX_RECORDS = 200_000;

/** Only what is known to be harmless, as other tools keep keys and copies of files in git's folder too. */
const RECORD =
  /^(?:worktrees(?:\/[^/]+)?$|(?:worktrees\/[^/]+\/)?(?:(?:refs|reftable|logs|info|hooks|sequencer|rebase-merge|rebase-apply)(?:\/|$)|(?:(?:[A-Z_]+_)?HEAD|MERGE_(?:MSG|MODE)|SQUASH_MSG|COMMIT_EDITMSG|BISECT_[A-Z_]+|index|sharedindex\.\w+|config(?:\.worktree)?|packed-refs|shallow|description|gitdir|locked)$))/;
const CONFIG = /^(?:worktrees\/[^/]+\/)?config(?:\.worktree)?$/;
/** Git writes into these the address that a command was given, and the diff that `commit --verbose` showed. */
const PROSE = /^(?:worktrees\/[^/]+\/)?(?:logs\/|FETCH_HEAD$|[A-Z_]+MSG$)/;

/** The settings that git's answers depend on. None holds a credential or names a program. */
const SETTING =
  /^(?:core\.(?:repositoryformatversion|bare|worktree|filemode|symlinks|ignorecase|precomposeunicode|autocrlf|eol|quotepath|abbrev|sparsecheckout(?:cone)?)|extensions\.(?:objectformat|refstorage|worktreeconfig|relativeworktrees)|index\.sparse|status\.\w+|diff\.(?:renames|ignoresubmodules)|push\.default|user\.(?:name|email)|init\.defaultbranch|branch\..+\.(?:remote|merge)|remote\..+\.fetch|submodule\..+\.(?:active|ignore))$/;

export function isRecord(path: string): boolean {
  return RECORD.test(path);
}

/** The records' paths within the store. Links are left out, as they could lead anywhere. */
export function listRecords(store: string): string[] {
  const records: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of attempt(() => readdirSync(join(store, folder), { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      if (!RECORD.test(path) || path.endsWith(".lock")) continue;
      if (/^(?:hooks|info)\//.test(path) && isSecretPath(path)) continue;
      if (entry.isDirectory()) folders.push(path);
      else if (entry.isFile()) records.push(path);
    }
    if (records.length + folders.length > MAX_RECORDS) throw new Error(`it has over ${MAX_RECORDS} refs and logs`);
  }
  return records;
}

/** Makes `view` a git folder with the store's records, less their credentials, and with no objects yet. */
export async function copyRecords(store: string, records: string[], view: string, git: Git): Promise<void> {
  for (const folder of ["refs", "objects/pack"]) mkdirSync(join(view, folder), { recursive: true });
  for (const record of records) {
    const [from, to] = [join(store, record), join(view, record)];
    const stats = lstatSync(from, { throwIfNoEntry: false });
    const bytes = readBytes(from, MAX_RECORD_BYTES);
    if (!stats || !bytes) continue;
    mkdirSync(dirname(to), { recursive: true });
    if (CONFIG.test(record)) writeFileSync(to, await harmlessConfig(from, git), "latin1");
    else writeFileSync(to, PROSE.test(record) ? harmlessProse(bytes.toString("latin1")) : bytes, "latin1");
    if (/^worktrees\/[^/]+\/HEAD$/.test(record)) writeFileSync(join(dirname(to), "commondir"), "../..\n");
    if (stats.mode & 0o100) chmodSync(to, 0o700);
    // Git compares a file's time with the index's, to know whether it may have changed unnoticed.
    if (basename(record) === "index") utimesSync(to, stats.atime, Math.floor(stats.mtimeMs / 1000));
  }
}

function harmlessProse(text: string): string {
  return text
    .replace(/^diff --git .*/ms, "")
    .replace(/:\/\/\S+/g, (rest) => rest.replace(/^:\/\/[^/]*@/, "://").split("?")[0] as string);
}

/** Hooks learn a repository's name from its address. Only the host and the path stay. */
function harmlessAddress(address: string): string | undefined {
  const [, scheme = "", user, place] =
    /^((?:https?|ssh|git|file):\/\/)?(.*@)?([\w.:/~+-]+)(?:[?#][^@]*)?$/.exec(address) ?? [];
  return place && !place.includes("::") ? `${scheme}${user === "git@" ? user : ""}${place}` : undefined;
}

export async function harmlessConfig(file: string, git: Git): Promise<string> {
  const listed = await git(["config", "--file", file, "--no-includes", "--list", "-z"], [], { GIT_DIR: "/dev/null" });
  const lines = linesOf(listed, "\0").map((setting) => {
    const [key = "", written = "true", more] = setting.split("\n");
    const value = /^remote\..+\.url$/.test(key) ? harmlessAddress(written) : SETTING.test(key) && written;
    // A branch's remote may be an address, and so may a remote's name.
    if (!value || more !== undefined || (key.endsWith(".url") ? key : setting).includes("://")) return "";
    const [section, ...middle] = key.split(".");
    const name = middle.pop();
    return `[${section}${middle.length > 0 ? ` ${quoted(middle.join("."))}` : ""}]\n\t${name} = ${quoted(value)}\n`;
  });
  return lines.join("");
}
