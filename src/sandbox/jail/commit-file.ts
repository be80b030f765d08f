// Puts a change that was made to a copy into the real file, which others may have changed meanwhile. Linux only.

import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MAX_JAIL_EDIT_BYTES } from "../../event/limits.js";
import { attempt, codeOf, messageOf } from "../../system/errors.js";
import { hasOpen, processIds } from "../../system/open-files.js";
import { O_TMPFILE } from "../../system/reopenable-stdio.js";
import { MIB } from "../../system/units.js";
import { DRAFT_NAME, newDraftName } from "../host/files/draft.js";
import { atEntry, inFolder } from "../host/files/host-paths.js";
import { mergeEdits } from "./merge-edits.js";
import { TOOLS_PATH } from "./system-mounts.js";

/** `merged`: the file had changed, and holds both changes. `why` is a clause, such as "the disk is full". */
export type Commit = { result: "written" | "merged" } | { result: "dropped"; why: string };

const { O_RDONLY, O_WRONLY, O_NOFOLLOW, O_NONBLOCK, O_APPEND } = fs.constants;
const MAX_ATTEMPTS = 8;
/** Time for a write that is under way to end. */
const SETTLE_MS = 20;
/** Node can neither copy an access list nor name an open file. Where `cp` can't, the mode has to do. */
const NAME_DRAFT = `cd /proc/$$/fd; cp --attributes-only --preserve=mode,xattr 3 4 2>/dev/null; [ -e "5/$0" ] || ln -L 4 "5/$0"`;

/** An open file, as it was at one moment. */
export interface Version {
  fd: number;
  stats: fs.BigIntStats;
  bytes: Buffer;
}

/**
 * Changes the file at the real path `path` from `staged` to `changed`, whole or not at all, and keeps its mode and
 * owner. What others have done to it since it was staged always stays. It never rejects.
 */
export async function commitFile(path: string, staged: Buffer, changed: Buffer): Promise<Commit> {
  try {
    for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
      const current = openVersion(path);
      const commit = await commitOver(current, path, staged, changed).finally(() => fs.closeSync(current.fd));
      if (commit) return commit;
      await sleep(SETTLE_MS * 2 ** Math.min(attempts, 3));
    }
    return { result: "dropped", why: "another program is still writing to the file" };
  } catch (error) {
    return { result: "dropped", why: whyFailed(error) };
  }
}

/** Gives the file the permissions that its copy gained, and takes those that it lost. */
export function commitMode(path: string, staged: number, changed: number): void {
  const { fd, stats } = openVersion(path);
  try {
    fs.fchmodSync(fd, (Number(stats.mode) & 0o7777 & ~(staged & ~changed)) | (changed & ~staged));
  } finally {
    fs.closeSync(fd);
  }
}

/** Reads a plain file by its real path, and follows no link. The caller closes it. */
export function openVersion(path: string): Version {
  const fd = atEntry(path, (pinned) => fs.openSync(pinned, O_RDONLY | O_NOFOLLOW | O_NONBLOCK));
  try {
    const stats = fs.fstatSync(fd, { bigint: true });
    if (!stats.isFile()) throw new Error("something else has taken the file's place");
    if (stats.nlink > 1n) throw new Error("the file has gained a hard link");
    if (stats.size > MAX_JAIL_EDIT_BYTES) throw new Error(`the file is over ${MAX_JAIL_EDIT_BYTES / MIB} MiB`);
    return { fd, stats, bytes: fs.readFileSync(fd) };
  } catch (error) {
    fs.closeSync(fd);
    throw error;
  }
}

export function whyFailed(error: unknown): string {
  const code = codeOf(error) ?? "";
  if (["ENOSPC", "EDQUOT"].includes(code)) return "the disk is full";
  if (["ENOENT", "ENOTDIR", "ELOOP"].includes(code)) return "the file was moved, deleted or replaced by a link";
  if (["EACCES", "EPERM"].includes(code)) return "a link leads to its folder, or the folder or the file is not yours";
  return messageOf(error);
}

/** Removes the entry if it is the draft of a process that was killed, and says whether it is a draft at all. */
export function clearDraft(folder: string, name: string): boolean {
  const pid = DRAFT_NAME.exec(name)?.[1];
  if (pid && !fs.existsSync(`/proc/${pid}`)) attempt(() => atEntry(join(folder, name), fs.unlinkSync));
  return pid !== undefined;
}

/** `undefined` if the file is changing just now. */
async function commitOver(
  current: Version,
  path: string,
  staged: Buffer,
  changed: Buffer,
): Promise<Commit | undefined> {
  if (current.bytes.equals(changed)) return { result: "written" };
  const isUntouched = current.bytes.equals(staged);
  if (!isUntouched && isOpenToWrite(path)) return undefined;
  const content = isUntouched ? changed : mergeEdits(staged, current.bytes, changed);
  if (!content) return { result: "dropped", why: "the file changed meanwhile, and the two changes can't be merged" };
  if (!(await replace(path, current, content))) return undefined;

  // No system call checks and renames at once. Whoever opened the file between the two has written to the old one.
  await sleep(SETTLE_MS);
  const late = fs.readFileSync(`/proc/self/fd/${current.fd}`);
  if (late.equals(current.bytes)) return { result: isUntouched ? "written" : "merged" };
  if (late.subarray(0, current.bytes.length).equals(current.bytes)) {
    const fd = atEntry(path, (pinned) => fs.openSync(pinned, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK));
    try {
      fs.writeFileSync(fd, late.subarray(current.bytes.length));
    } finally {
      fs.closeSync(fd);
    }
    return { result: "merged" };
  }
  const restored = await commitFile(path, content, late);
  if (restored.result !== "dropped") return undefined;
  return { result: "dropped", why: "two other writes met it, so check the file" };
}

/** False if the file is no longer `current`. */
async function replace(path: string, current: Version, content: Buffer): Promise<boolean> {
  const { uid, gid, mode, ino, ctimeNs, size } = current.stats;
  const name = newDraftName();
  const folder = inFolder(dirname(path), (pinned) => fs.openSync(pinned, O_RDONLY));
  const draftPath = `/proc/self/fd/${folder}/${name}`;
  let draft: FileHandle | undefined;
  try {
    // Where the file system allows it, the draft has no name until it is whole, so that a kill leaves nothing.
    draft = await open(dirname(draftPath), O_TMPFILE | O_WRONLY, 0o600).catch(() => open(draftPath, "wx", 0o600));
    await draft.writeFile(content);
    await draft.chown(Number(uid), Number(gid));
    await draft.chmod(Number(mode));
    await draft.sync();
    const naming = spawnSync("/bin/sh", ["-c", NAME_DRAFT, name], {
      env: { PATH: TOOLS_PATH },
      stdio: ["ignore", "ignore", "pipe", current.fd, draft.fd, folder],
    });
    if (naming.status !== 0) throw naming.error ?? new Error(`its draft could not be saved (${naming.stderr})`);
    // The clock that stamps files is coarse, so the bytes are compared too.
    if (!fs.readFileSync(`/proc/self/fd/${current.fd}`).equals(current.bytes)) return false;
    return atEntry(path, (pinned) => {
      const now = fs.lstatSync(pinned, { bigint: true });
      if (now.ino !== ino || now.ctimeNs !== ctimeNs || now.size !== size) return false;
      fs.renameSync(draftPath, pinned);
      return true;
    });
  } finally {
    attempt(() => fs.unlinkSync(draftPath));
    fs.closeSync(folder);
    await draft?.close();
  }
}

/** Such a program may be halfway, and after a rename would go on writing to a file that nobody can open. */
function isOpenToWrite(path: string): boolean {
  const writes = (link: string): boolean => (fs.lstatSync(link).mode & fs.constants.S_IWUSR) !== 0;
  return processIds().some((pid) => hasOpen(pid, path, writes));
}
