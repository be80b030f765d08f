import { basename } from "node:path";
import { foldPath, holdsSecrets, isProtectedPath } from "../../../../patterns/guarded-paths.js";
import { isInside } from "../../../../patterns/paths.js";
import { refusal } from "../../../event/grants.js";
import { destinationOf } from "../../../system/destination.js";
import { plainLine } from "../../../system/plain-text.js";
import { SecretFinder } from "../../../system/secret-finder.js";
import type { GuestCall, GuestSpec } from "../../guest-call.js";
import type { FileKind, FileStat } from "./file-stat.js";
import { Globs, globNames, literalGlob } from "./globs.js";

export type Access = "read" | "write";

const MAX_SHOWN_PATH_LENGTH = 160;

/** What the rules need that is the same for each call of a hook. */
interface Fixed {
  offLimits: string[];
  globs: Record<Access, { all: Globs; naming: Globs }>;
}

const fixedBySpec = new WeakMap<GuestSpec, Fixed>();

/**
 * What a hook's grants allow in its workspace. Paths are relative to the workspace, and have no link on the way.
 * Each `why...` gives the sentence of a refusal, or `undefined` if there is none.
 */
export class WorkspaceRules {
  /** The workspace may itself be a guarded folder, such as `~/.ssh`. */
  readonly #name: string;
  readonly #workspace: string;
  readonly #offLimits: Fixed["offLimits"];
  readonly #globs: Fixed["globs"];
  readonly #secrets: SecretFinder;

  /** For one call, since links come and go. */
  constructor(workspace: string, call: GuestCall) {
    const fixed = fixedBySpec.get(call.spec) ?? fixedFor(workspace, call.spec);
    fixedBySpec.set(call.spec, fixed);
    this.#name = basename(workspace);
    this.#workspace = workspace;
    this.#globs = fixed.globs;
    this.#offLimits = fixed.offLimits;
    for (const { all } of Object.values(fixed.globs)) if (all.fault) call.warn(all.fault);
    // The search takes time but no fuel, so that the size of a project doesn't use up a guard's.
    this.#secrets = new SecretFinder(workspace, { onStep: () => call.charge(0), sparesPackages: true });
  }

  /** Whether the guest may know if the path exists. `kind` is absent if it doesn't. */
  shows(path: string, kind?: FileKind): boolean {
    if (path === "") return true;
    return !this.#isOffLimits(path) && (this.#gives("read", path, kind) || this.#gives("write", path, kind));
  }

  /** A link is judged by where it leads, unless its own name says more. */
  mayFollow(link: string, access: Access): boolean {
    if (access === "write" && this.#isProtected(link, "link")) return false;
    return this.#isSecret(link, "link") || this.#isOffLimits(link) ? this.shows(link, "link") : true;
  }

  whyNotList(path: string): string | undefined {
    const { read, write } = this.#globs;
    if (path !== "" || !read.all.isEmpty || !write.all.isEmpty) return undefined;
    return refusal("list the workspace", { read: ["**"] });
  }

  whyNotRead(path: string, { kind, links }: Partial<FileStat> = {}): string | undefined {
    if (this.#isOffLimits(path)) return never("read", path, "it is the user's own, or Barbless's");
    if (kind === "special") return never("read", path, "it is not a regular file");
    if (!this.#gives("read", path, kind)) return this.#ungranted("read", path, kind);
    if (kind === "file" && links !== 1n && !this.#globs.read.naming.reach(path, false)) {
      return refusal(`read ${shown(path)}, a hard link that may lead anywhere`, { read: [literalGlob(path)] });
    }
    return undefined;
  }

  /** `kind` is what is there, or else what would be made. */
  whyNotWrite(path: string, { kind = "file", links = 1n, isExecutable }: Partial<FileStat> = {}): string | undefined {
    if (path === "") return never("change", ".", "it is the workspace itself");
    if (this.#isOffLimits(path)) return never("change", path, "it is the user's own, or Barbless's");
    if (this.#isProtected(path, kind)) return runsCode(path);
    if (!this.#gives("write", path, kind === "folder" ? kind : "file")) return this.#ungranted("write", path, kind);
    if (kind === "special" || kind === "link") return never("change", path, "it is not a regular file");
    if (kind === "file" && isExecutable) return never("change", path, "it is executable");
    if (kind === "file" && links > 1n) return never("change", path, "it is a hard link, which may lead anywhere");
    return undefined;
  }

  #gives(access: Access, path: string, kind?: FileKind): boolean {
    const { all, naming } = this.#globs[access];
    const mayBeFolder = kind !== "file" && kind !== "special";
    if (naming.reach(path, mayBeFolder)) return true;
    if (!all.reach(path, mayBeFolder) || this.#isSecret(path, kind)) return false;
    const aliases = this.#secrets.aliasesOf(path, kind === "folder");
    return aliases.length === 0 || aliases.some((alias) => naming.reach(alias, mayBeFolder));
  }

  #ungranted(access: Access, path: string, kind?: FileKind): string {
    // If a glob reaches it, then only a secret's other name can have kept it back.
    const isSecret = this.#isSecret(path, kind) || this.#globs[access].all.reach(path, false);
    const secret = isSecret ? ", which may hold secrets" : "";
    return refusal(`${access} ${shown(path)}${secret}`, { [access]: [literalGlob(path)] });
  }

  #isSecret(path: string, kind?: FileKind): boolean {
    return holdsSecrets(this.#fullName(path, kind));
  }

  #isProtected(path: string, kind: FileKind): boolean {
    return isProtectedPath(this.#fullName(path, kind));
  }

  /** The slash spares a folder the rules for files of its name, such as `credentials`. */
  #fullName(path: string, kind?: FileKind): string {
    return `${this.#name}/${path}${kind === "folder" ? "/" : ""}`;
  }

  #isOffLimits(path: string): boolean {
    return this.#offLimits.some((folder) => isInside(folder, foldPath(`${this.#workspace}/${path}`)));
  }
}

function fixedFor(workspace: string, { grants, userHome, ownFolders, privateFolder }: GuestSpec): Fixed {
  const folded = foldPath(workspace);
  const locate = (folder: string): string => foldPath(destinationOf(folder));
  const globsOf = (globs: string[]): { all: Globs; naming: Globs } => ({
    all: new Globs(globs),
    naming: new Globs(globs, (glob) => globNames(glob, holdsSecrets)),
  });
  return {
    globs: { read: globsOf(grants.read), write: globsOf(grants.write) },
    offLimits: [
      ...[locate(userHome)].filter((home) => isInside(folded, home)),
      ...[...ownFolders, privateFolder].map(locate).filter((own) => isInside(folded, own) || isInside(own, folded)),
    ],
  };
}

export function runsCode(path: string): string {
  return never("change", path, "it could make an agent, git, an editor or a shell run code");
}

/** The sentence for what no grant gives. */
export function never(verb: string, path: string, because: string): string {
  return `It may not ${verb} ${shown(path)}, since ${because}. No grant allows that.`;
}

function shown(path: string): string {
  return plainLine(path, MAX_SHOWN_PATH_LENGTH);
}
