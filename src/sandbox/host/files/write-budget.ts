import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../../system/errors.js";
import { MIB } from "../../../system/units.js";
import type { GuestCall } from "../../guest-call.js";
import { refuse } from "./file-error.js";
import type { GuestTree } from "./guest-tree.js";
import {
  MAX_CHANGES,
  MAX_WRITTEN_BYTES,
  PRIVATE_QUOTA_BYTES,
  PRIVATE_QUOTA_ENTRIES,
  SYSTEM_CALL_FUEL,
} from "./limits.js";

interface Usage {
  bytes: number;
  entries: number;
}

/** What one call may still write, and what its hook may still keep. Each method is asked before the write. */
export class WriteBudget {
  readonly #call: GuestCall;
  readonly #tree: GuestTree;
  #written = 0;
  #changes = 0;
  /** Only ever grows, so it is measured again before it refuses anything. */
  #kept?: Usage;

  constructor(call: GuestCall, tree: GuestTree) {
    this.#call = call;
    this.#tree = tree;
  }

  write(bytes: number): void {
    if (this.#written + bytes > MAX_WRITTEN_BYTES) {
      refuse(this.#call, `It may not write over ${MAX_WRITTEN_BYTES / MIB} MiB in one call. Write less.`, "EDQUOT");
    }
    this.#written += bytes;
    this.#call.charge(SYSTEM_CALL_FUEL);
    this.#call.chargeBytes(bytes);
  }

  change(): void {
    if (++this.#changes > MAX_CHANGES) {
      refuse(this.#call, `It may not change over ${MAX_CHANGES} files in one call. Change fewer.`, "EDQUOT");
    }
    this.#call.charge(10 * SYSTEM_CALL_FUEL);
  }

  /** The private folders are about to grow. */
  keep({ bytes = 0, entries = 0 }: Partial<Usage>): void {
    if (bytes <= 0 && entries <= 0) return;
    const fits = (kept: Usage): boolean =>
      (bytes === 0 || kept.bytes + bytes <= PRIVATE_QUOTA_BYTES) &&
      (entries === 0 || kept.entries + entries <= PRIVATE_QUOTA_ENTRIES);
    if (!this.#kept || !fits(this.#kept)) this.#kept = this.#measure();
    if (!fits(this.#kept)) {
      const quota = `${PRIVATE_QUOTA_BYTES / MIB} MiB or ${PRIVATE_QUOTA_ENTRIES} files`;
      const cure = `Have it keep less, or empty home/ and tmp/ in ${this.#call.spec.privateFolder}.`;
      refuse(this.#call, `It may not keep over ${quota} in its own folders. ${cure}`, "EDQUOT");
    }
    this.#kept.bytes += bytes;
    this.#kept.entries += entries;
  }

  #measure(): Usage {
    const usage: Usage = { bytes: 0, entries: 0 };
    const folders = [...this.#tree.privateFolders];
    for (const folder of folders) {
      for (const name of namesIn(folder)) {
        this.#call.charge(SYSTEM_CALL_FUEL);
        const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
        usage.entries++;
        if (stats?.isDirectory()) folders.push(join(folder, name));
        else usage.bytes += stats?.size ?? 0;
      }
    }
    return usage;
  }
}

/** Another call of the same hook may have just removed the folder. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}
