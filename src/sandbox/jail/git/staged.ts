import { createHash } from "node:crypto";
import { existsSync, realpathSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../../system/errors.js";
import { stampOf } from "../../../system/file-stamps.js";
import { readBytes } from "../../../system/read-file.js";
import { MIB } from "../../../system/units.js";
import { present } from "./history.js";
import { type Git, linesOf } from "./run-git.js";

const STAND_IN = "Barbless withholds this file, since it may hold secrets and is not committed.";
const MAX_COMPARED_BYTES = 16 * MIB;

export interface Staged {
  /** The objects of the index that a hook may read. */
  wanted: string[];
  /** Files with a secret's name that hold just what is committed. */
  committed: string[];
  /** Of the working tree's files that were compared with the index. */
  stamps: [path: string, stamp: string][];
}

/**
 * Puts a stand-in in the place of each staged secret in a view's index, such that git still gives the file its true
 * status. `git` sees the view's objects alone, which so far are the committed ones.
 */
export async function withholdStaged(
  tree: string,
  index: string,
  git: Git,
  isSecret: (path: string) => boolean,
): Promise<Staged> {
  const staged: Staged = { wanted: [], committed: [], stamps: [] };
  if (!existsSync(index)) return staged;
  const env = { GIT_INDEX_FILE: index };
  const secrets: { mode: string; id: string; stage: string; name: string; path: string }[] = [];
  for (const line of linesOf(await git(["ls-files", "--stage", "--sparse", "-z"], [], env), "\0")) {
    const [, mode = "", id = "", stage = "", name = ""] = /^(\d+) (\w+) (\d)\t(.*)/s.exec(line) ?? [];
    const path = join(tree, Buffer.from(name, "latin1").toString());
    if (mode.startsWith("100") && isSecret(path)) secrets.push({ mode, id, stage, name, path });
    else if (mode !== "160000") staged.wanted.push(id);
  }

  const committed = new Set(
    await present(
      secrets.map(({ id }) => id),
      git,
    ),
  );
  const replaced: string[] = [];
  const unchanged: string[] = [];
  let standIn: string | undefined;
  for (const { mode, id, stage, name, path } of secrets) {
    staged.stamps.push([path, stampOf(path)]);
    // An index can name any path, so it must not have a file outside the tree compared.
    const isPlain = path.startsWith(`${tree}/`) && attempt(() => realpathSync.native(path)) === path;
    const bytes = isPlain ? attempt(() => readBytes(path, MAX_COMPARED_BYTES)) : undefined;
    const isUnchanged = stage === "0" && bytes !== undefined && isBlobOf(bytes, id);
    if (committed.has(id) && isUnchanged) staged.committed.push(path);
    if (committed.has(id)) continue;
    // `git add --intent-to-add` stages an empty file.
    if (isBlobOf(Buffer.alloc(0), id)) {
      staged.wanted.push(id);
      continue;
    }
    standIn ??= (await git(["hash-object", "-w", "--no-filters", "--stdin"], [STAND_IN])).trim();
    replaced.push(`${mode} ${standIn} ${stage}\t${name}`);
    if (isUnchanged) unchanged.push(name);
  }

  if (replaced.length === 0) return staged;
  const { atime, mtime } = statSync(index);
  await git(["update-index", "-z", "--index-info"], replaced, env);
  await git(["update-index", "--assume-unchanged", "-z", "--stdin"], unchanged, env);
  utimesSync(index, atime, mtime);
  return staged;
}

/** Also where git has made the line endings plain, as `core.autocrlf` has it do. */
function isBlobOf(bytes: Buffer, id: string): boolean {
  return [bytes, Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1")].some((content) => {
    const hash = createHash(id.length === 40 ? "sha1" : "sha256");
    return hash.update(`blob ${content.length}\0`).update(content).digest("hex") === id;
  });
}
