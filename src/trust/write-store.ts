import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { InputError, messageOf } from "../system/errors.js";
import { lock } from "../system/lock.js";
import { replaceFile } from "../system/replace-file.js";
import { MIB } from "../system/units.js";
import type { UserFolders } from "../system/user-folders.js";
import {
  isShipped,
  MAX_STORE_BYTES,
  MOVE_STORE,
  readApprovals,
  STORE_VERSION,
  type StoredTrust,
  storeFileOf,
} from "./store.js";

/** Long enough to outlast the lock of a writer that was killed. */
const LOCK = { realpath: false, stale: 5_000, retries: { retries: 80, minTimeout: 20, maxTimeout: 200 } };

type Lists = Required<Omit<StoredTrust, "fault">>;

/** Puts the lists that `change` gives in the place of those that the project had. */
export function writeApprovals(project: string, folders: UserFolders, change: (old: Lists) => Lists): Promise<void> {
  return whileLocked(project, folders, async (file) => {
    const { fault, approvals, parts = [], declined = [] } = readApprovals(project, folders);
    if (fault && !fault.replaceable) throw new InputError(`${file}: ${fault.message}`);
    if (isShipped(project, folders)) throw new InputError(`The trust store lies inside the project. ${MOVE_STORE}`);
    const text = `${JSON.stringify({ version: STORE_VERSION, project, ...change({ approvals, parts, declined }) }, null, 2)}\n`;
    if (Buffer.byteLength(text) > MAX_STORE_BYTES) {
      throw new InputError(`The approvals of ${project} pass the limit of ${MAX_STORE_BYTES / MIB} MiB. Remove hooks.`);
    }
    replaceFile(file, text, { private: true, durable: true });
  });
}

/** Says whether there was anything to remove. */
export async function removeApprovals(project: string, folders: UserFolders): Promise<boolean> {
  if (!existsSync(storeFileOf(project, folders))) return false;
  await whileLocked(project, folders, async (file) => rmSync(file, { force: true }));
  return true;
}

async function whileLocked(
  project: string,
  folders: UserFolders,
  change: (file: string) => Promise<void>,
): Promise<void> {
  const file = storeFileOf(project, folders);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // Each write is whole and atomic, so a lock that was lost can do no harm.
    const release = await lock(file, { ...LOCK, onCompromised: () => {} });
    await change(file).finally(() => release().catch(() => {}));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${file} can't be written (${messageOf(error)}), and is unchanged. Check the disk and the folder's permissions.`,
    );
  }
}
