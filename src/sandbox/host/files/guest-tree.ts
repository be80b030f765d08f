import { mkdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isInside } from "../../../../patterns/paths.js";
import { attempt } from "../../../system/errors.js";
import { GUEST_HOME, GUEST_TMP, type GuestCall } from "../../guest-call.js";
import { FileError } from "./file-error.js";
import { type FileStat, statIfThere } from "./file-stat.js";
import { SYSTEM_CALL_FUEL } from "./limits.js";

/** What lies at an absolute path of the guest's that has no link on the way. */
export interface Place {
  path: string;
  /** `above` is a folder on the way to the others. It is made up, and nothing `outside` is ever looked at. */
  zone: "workspace" | "private" | "above" | "outside";
  /** The path on the host. Empty in the last two zones. */
  host: string;
  /** The path within the zone. */
  inner: string;
  /** Absent if nothing is there. */
  stat?: FileStat;
}

const PRIVATE_ROOTS = [GUEST_HOME, GUEST_TMP];

/** The tree that a guest sees under `/`, before any rule. */
export class GuestTree {
  readonly #call: GuestCall;
  #privateFolders?: string[];
  #alias?: { path?: string };

  constructor(call: GuestCall) {
    this.#call = call;
  }

  /** The host's folders behind the guest's home and temp folders. They are made when a guest first looks there. */
  get privateFolders(): string[] {
    this.#privateFolders ??= PRIVATE_ROOTS.map((root) => {
      const folder = join(this.#call.spec.privateFolder, basename(root));
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return realpathSync.native(folder);
    });
    return this.#privateFolders;
  }

  at(path: string): Place {
    const { workspace } = this.#call.spec;
    for (const [index, root] of PRIVATE_ROOTS.entries()) {
      if (isInside(root, path)) return this.#onDisk("private", path, root, this.privateFolders[index] as string);
    }
    if (workspace && isInside(workspace, path)) return this.#onDisk("workspace", path, workspace, workspace);
    if (isInside(path, GUEST_HOME) || (workspace && isInside(path, workspace))) return above(path);

    const alias = this.#workspaceAlias();
    if (workspace && alias === path) return this.at(workspace);
    return alias && isInside(path, alias) ? above(path) : { path, zone: "outside", host: "", inner: "" };
  }

  targetOf(link: Place): string {
    this.#call.charge(SYSTEM_CALL_FUEL);
    if (link.stat?.kind !== "link") throw new FileError(link.stat ? "EINVAL" : "ENOENT");
    return readlinkSync(link.host);
  }

  #onDisk(zone: Place["zone"], path: string, root: string, hostRoot: string): Place {
    this.#call.charge(SYSTEM_CALL_FUEL + path.length);
    const inner = path.slice(root.length + 1);
    const host = join(hostRoot, inner);
    return { path, zone, host, inner, stat: statIfThere(host) };
  }

  /** The agent's own name for the workspace, which its events use, where that goes through a link. */
  #workspaceAlias(): string | undefined {
    const { workspace } = this.#call.spec;
    if (!workspace) return undefined;
    if (!this.#alias) {
      let path = resolve("/", this.#call.session().cwd);
      while (path !== "/" && attempt(() => realpathSync.native(path)) !== workspace) path = dirname(path);
      this.#alias = path === "/" ? {} : { path };
    }
    return this.#alias.path;
  }
}

/** The inode is the depth, so that a walk upwards doesn't take a folder for its own parent. */
function above(path: string): Place {
  const inode = BigInt(path === "/" ? 1 : path.split("/").length);
  const times = { accessed: 0n, modified: 0n, changed: 0n };
  const stat: FileStat = { kind: "folder", device: 0n, inode, links: 1n, size: 0n, isExecutable: true, ...times };
  return { path, zone: "above", host: "", inner: "", stat };
}
