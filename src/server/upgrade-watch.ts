import { readFileSync } from "node:fs";
import { join } from "node:path";
import gt from "semver/functions/gt.js";
import { FileStamps, stampOf } from "../system/file-stamps.js";
import { packageFile, packageVersion } from "../system/package-files.js";

/** Tells when this server should make room for another. */
export class UpgradeWatch {
  readonly version: string = packageVersion();
  readonly #ownFiles = new FileStamps();
  #olderOrSame = "";

  constructor() {
    for (const file of ["package.json", "dist/server.js"]) this.#ownFiles.watch(packageFile(file));
  }

  /** Whether the caller belongs to a newer Barbless, or this one was replaced: it loads its parts as it needs them. */
  isDue(callersPackage: string | undefined): boolean {
    return this.#ownFiles.changed() || (callersPackage !== undefined && this.#isNewer(callersPackage));
  }

  #isNewer(folder: string): boolean {
    const file = join(folder, "package.json");
    const stamp = stampOf(file);
    if (stamp === this.#olderOrSame) return false;
    if (gt(JSON.parse(readFileSync(file, "utf8")).version, this.version)) return true;
    this.#olderOrSame = stamp;
    return false;
  }
}
