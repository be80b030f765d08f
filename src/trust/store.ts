import { statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { isInside } from "../../patterns/paths.js";
import { safeName } from "../system/digest.js";
import { codeOf, InputError, messageOf } from "../system/errors.js";
import type { FileStamps } from "../system/file-stamps.js";
import { realPath } from "../system/project.js";
import { readText } from "../system/read-file.js";
import { MIB } from "../system/units.js";
import type { UserFolders } from "../system/user-folders.js";

export const STORE_VERSION: number = 1;
export const MAX_STORE_BYTES: number = 32 * MIB;

/** One hook as the user saw it. */
const Approval = z.object({
  standing: z.enum(["trusted", "jailed"]),
  /** What the review offered a jailed command, and the user did not decline. */
  accepted: z.optional(z.array(z.string())),
  /** From `definitionOf`. */
  definition: z.string(),
  /** Paths from the project's root, each with its `fileState`. */
  files: z.array(z.tuple([z.string(), z.string()])),
  /** A Wasm hook's module, with all that it imports. */
  digest: z.optional(z.string()),
  /** Present if the user trusts the module's signer for this hook's updates. It is what the signed manifest said. */
  release: z.optional(z.object({ signer: z.string(), name: z.string(), version: z.string() })),
});
export type Approval = z.output<typeof Approval> & Shared;

interface Shared {
  /** The checkout in which it was given, if that is another of the repository's. Never stored. */
  sharedBy?: string;
}

/** One part of a project's settings, other than a hook, that the user trusts. Its value may be a key, and is not kept. */
const PartApproval = z.object({
  file: z.string(),
  place: z.string(),
  digest: z.string(),
  /** The scripts that it names, as in an `Approval`. */
  files: z.array(z.tuple([z.string(), z.string()])),
});
export type PartApproval = z.output<typeof PartApproval> & Shared;

interface StoreFault {
  file: string;
  /** Such as "is damaged". */
  state: string;
  /** What is wrong, then the cure. */
  message: string;
  /** Whether approving again may write over the file. */
  replaceable: boolean;
}

export interface StoredTrust {
  approvals: Approval[];
  parts?: PartApproval[];
  /** Digests of the hooks and parts that the user has seen and left unapproved, so as not to ask again. */
  declined?: string[];
  fault?: StoreFault;
}

const Versioned = z.object({ version: z.number() });
const Stored = z.object({
  version: z.literal(STORE_VERSION),
  project: z.string(),
  approvals: z.array(Approval),
  parts: z.optional(z.array(PartApproval)),
  declined: z.optional(z.array(z.string())),
});

/** Each project has a file of its own, so that start-up reads little and damage stays small. */
export function storeFileOf(project: string, folders: UserFolders): string {
  return join(folders.data, "trust", `${safeName(project)}.json`);
}

/** A project's approvals. A store that is in any doubt has none, and a fault. */
export function readApprovals(project: string, folders: UserFolders, stamps?: FileStamps): StoredTrust {
  const file = storeFileOf(project, folders);
  stamps?.watch(file);
  const faulty = (state: string, cure: string, replaceable: boolean): StoredTrust => ({
    approvals: [],
    fault: { file, state, replaceable, message: `The trust store ${state}, so it trusts nothing. ${cure}` },
  });
  const again = "Approve the hooks again with `barbless trust`.";

  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return { approvals: [] };
    if (isShipped(project, folders)) return faulty("lies inside the project", MOVE_STORE, false);
    if (stats.uid !== process.getuid?.() || stats.mode & 0o022) return faulty("is open to other users", again, true);
    const content: unknown = JSON.parse(readText(file, MAX_STORE_BYTES) ?? "");
    if (Versioned.parse(content).version > STORE_VERSION) {
      return faulty("was written by a newer Barbless", "Upgrade Barbless.", false);
    }
    const stored = Stored.parse(content);
    return stored.project === project ? stored : faulty("is another project's", again, true);
  } catch (error) {
    const isUnread = error instanceof InputError || codeOf(error) !== undefined;
    return faulty(isUnread ? `can't be read (${messageOf(error)})` : "is damaged", again, true);
  }
}

export const MOVE_STORE: string = "Point XDG_DATA_HOME outside the project.";

/** Whether the repository could have brought the store. One that holds the user's whole home is the user's own. */
export function isShipped(project: string, { data, home }: UserFolders): boolean {
  return isInside(project, realPath(data)) && !isInside(project, realPath(home));
}
