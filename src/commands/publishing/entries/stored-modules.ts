import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MAX_MODULE_BYTES } from "../../../event/limits.js";
import { sha256 } from "../../../system/digest.js";
import { readBytes } from "../../../system/read-file.js";
import { saveFile } from "../../../system/save-file.js";
import { type ConfigFile, notALink } from "./config-file.js";

// The digest is in the name, so an update never overwrites the module that the config still points to.
const STORED = /^\.\/(modules|vendor)\/[a-z\d][a-z\d._-]{0,63}-[\da-f]{12}\.wasm$/;

/** The `module` of an added hook. In a project, git ignores `modules/`; `vendor/` is for what can't be downloaded. */
export function moduleFor(name: string, digest: string, isVendored: boolean): string {
  return `./${isVendored ? "vendor" : "modules"}/${name}-${digest.slice(0, 12)}.wasm`;
}

/** Whether `add` could have chosen this `module`. No other path is ever read, written or removed. */
export function isStored(module: unknown): module is string {
  return typeof module === "string" && STORED.test(module);
}

/** The module, if it is there and has these very bytes. */
export function readStored(file: ConfigFile, module: string, digest: string): Buffer | undefined {
  const binary = readBytes(pathOf(file, module), MAX_MODULE_BYTES);
  return binary && sha256(binary) === digest ? binary : undefined;
}

export function store(file: ConfigFile, module: string, binary: Uint8Array): void {
  const path = pathOf(file, module);
  saveFile(path, binary);
  const ignore = join(dirname(path), ".gitignore");
  if (file.isProject && module.startsWith("./modules/") && !existsSync(ignore)) saveFile(notALink(ignore), "*\n");
}

export function removeStored(file: ConfigFile, module: string): void {
  rmSync(pathOf(file, module), { force: true });
}

/** Removes the downloaded modules that a config's text doesn't name, and lists them. What is vendored can't be had again. */
export function removeUnused(file: ConfigFile, text: string): string[] {
  const folder = join(file.folder, "modules");
  const stored = (existsSync(folder) ? readdirSync(folder) : []).map((name) => `./modules/${name}`).filter(isStored);
  const unused = stored.filter((module) => !text.includes(basename(module)));
  for (const module of unused) removeStored(file, module);
  return unused;
}

function pathOf({ folder, isProject }: ConfigFile, module: string): string {
  if (!isStored(module)) throw new Error(`${module} is not the path of a stored module.`);
  const path = join(folder, module);
  if (isProject) for (const each of [dirname(path), path]) notALink(each);
  return path;
}
