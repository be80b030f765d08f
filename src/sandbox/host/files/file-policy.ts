import { dirname, join } from "node:path";
import { foldPath } from "../../../../patterns/guarded-paths.js";
import { isInside } from "../../../../patterns/paths.js";
import { MAX_PATH_LENGTH } from "../../../system/links.js";
import type { GuestCall } from "../../guest-call.js";
import { FileError, refuse } from "./file-error.js";
import type { FileKind } from "./file-stat.js";
import { GuestTree, type Place } from "./guest-tree.js";
import { MAX_LINKS_FOLLOWED, MAX_NAME_LENGTH } from "./limits.js";
import { linkedCode } from "./linked-code.js";
import { type Access, never, runsCode, WorkspaceRules } from "./workspace-rules.js";

/** A path as a guest gives it, with the absolute path of the open folder that it starts from. */
export interface GuestPath {
  from: string;
  path: string;
}

/** Finds what a guest's path means, and decides what the guest may do there. Each refusal reaches the user. */
export class FilePolicy {
  readonly tree: GuestTree;
  readonly #call: GuestCall;
  #linkedCode?: string[];
  #madeRules?: WorkspaceRules;

  constructor(call: GuestCall) {
    this.#call = call;
    this.tree = new GuestTree(call);
  }

  /** Walks a path one name at a time, so that `..` and links are resolved here, and never by the system. */
  locate({ from, path }: GuestPath, access: Access, followLastLink: boolean): Place {
    const ahead = this.#namesIn(path.startsWith("/") ? path : `${from}/${path}`);
    if (path === "") throw new FileError("ENOENT");
    const wantsFolder = path.endsWith("/");
    let place = this.tree.at("/");
    let links = 0;

    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      if (!this.shows(place)) this.#refuseOnTheWay(place, [name, ...ahead], access);
      if (!place.stat && access === "write") this.expectWritable(beyond(place, [name, ...ahead]), "folder");
      if (place.stat?.kind !== "folder") throw new FileError(place.stat ? "ENOTDIR" : "ENOENT");
      const next = this.tree.at(name === ".." ? dirname(place.path) : join(place.path, name));
      if (next.stat?.kind !== "link" || (ahead.length === 0 && !followLastLink && !wantsFolder)) {
        place = next;
        continue;
      }
      if (next.zone === "workspace" && !this.#rules.mayFollow(next.inner, access)) {
        this.#refuseOnTheWay(next, ahead, access);
      }
      if (++links > MAX_LINKS_FOLLOWED) throw new FileError("ELOOP");
      const target = this.tree.targetOf(next);
      ahead.unshift(...this.#namesIn(target));
      if (target.startsWith("/")) place = this.tree.at("/");
    }
    if (wantsFolder && place.stat && place.stat.kind !== "folder" && this.shows(place)) throw new FileError("ENOTDIR");
    return place;
  }

  /** Whether the guest may know what is at a place. */
  shows({ zone, inner, stat }: Pick<Place, "zone" | "inner"> & { stat?: { kind: FileKind } }): boolean {
    return zone === "workspace" ? this.#rules.shows(inner, stat?.kind) : zone !== "outside";
  }

  expectShown(place: Place): void {
    if (!this.shows(place)) this.#refuseIf(this.#whyNot("read", place));
  }

  expectListable(place: Place): void {
    this.#refuseIf(place.zone === "workspace" ? this.#rules.whyNotList(place.inner) : this.#whyNot("read", place));
  }

  expectReadable(place: Place): void {
    this.#refuseIf(this.#whyNot("read", place));
  }

  /** `toMake` says what would be made, should nothing be there. */
  expectWritable(place: Place, toMake: FileKind = "file"): void {
    this.#refuseIf(this.#whyNot("write", place, toMake));
    if (place.zone !== "workspace") return;
    this.#linkedCode ??= linkedCode(this.#call, this.#call.spec.workspace as string);
    const folded = foldPath(place.host);
    if (this.#linkedCode.some((code) => isInside(code, folded))) this.#refuseIf(runsCode(place.inner));
  }

  get #rules(): WorkspaceRules {
    this.#madeRules ??= new WorkspaceRules(this.#call.spec.workspace as string, this.#call);
    return this.#madeRules;
  }

  #whyNot(access: Access, { zone, path, inner, stat }: Place, toMake: FileKind = "file"): string | undefined {
    if (zone === "workspace") {
      return access === "read"
        ? this.#rules.whyNotRead(inner, stat)
        : this.#rules.whyNotWrite(inner, stat ?? { kind: toMake });
    }
    if (zone !== "private")
      return never(access, path, "it is outside the workspace and the hook's own HOME and TMPDIR");
    if (access === "write" && inner === "") return never("change", path, "it is one of the hook's own folders");
    // A program that shares the hook's home, in the jail, could have left such a thing there.
    const isOdd = stat?.kind === "special" || (stat?.kind === "file" && stat.links > 1n);
    return isOdd ? never(access, path, "it is a special file or a hard link") : undefined;
  }

  /** Names the whole of the path that was asked for, since that is what the user would grant. */
  #refuseOnTheWay(place: Place, ahead: string[], access: Access): never {
    const goal = beyond(place, ahead);
    const sentence =
      this.#whyNot(access, goal) ?? this.#whyNot(access, place) ?? never(access, goal.path, "the way to it is hidden");
    refuse(this.#call, sentence);
  }

  #refuseIf(sentence: string | undefined): void {
    if (sentence) refuse(this.#call, sentence);
  }

  #namesIn(path: string): string[] {
    this.#call.charge(path.length);
    if (path.length > MAX_PATH_LENGTH) throw new FileError("ENAMETOOLONG");
    if (path.includes("\0")) throw new FileError("EINVAL");
    const names = path.split("/").filter((name) => name !== "");
    if (names.some((name) => name.length > MAX_NAME_LENGTH)) throw new FileError("ENAMETOOLONG");
    return names;
  }
}

/** The place that some more names would lead to, by their spelling alone and only downwards. */
function beyond(place: Place, names: string[]): Place {
  if (names.length === 0 || names.includes("..")) return place;
  const [path, host, inner] = [place.path, place.host, place.inner].map((start) => join(start, ...names));
  return { zone: place.zone, path, host, inner } as Place;
}
