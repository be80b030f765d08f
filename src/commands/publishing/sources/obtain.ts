import { MAX_MODULE_BYTES } from "../../../event/limits.js";
import { InputError } from "../../../system/errors.js";
import { readBytes } from "../../../system/read-file.js";
import { readyMadeFault, readyMadeModule, readyMadeSource } from "../../../system/ready-made.js";
import type { Environment } from "../../../system/user-folders.js";
import { readBody, send } from "../http.js";
import { pull } from "../oci/artifact.js";
import { formatReference } from "../oci/reference.js";
import { readLocalHook } from "./local.js";
import { downloadPackage, hookInTarball } from "./npm.js";
import { type HookSource, isTarball, SOURCE_FORMS } from "./source.js";

export interface Obtained {
  binary: Uint8Array;
  /** A source that names these bytes as closely as its kind can. */
  from: string;
}

/** Gets a hook's bytes into memory. `pinned` is the sha256 that the caller will insist on. */
export async function obtain(source: HookSource, env: Environment, pinned?: string): Promise<Obtained> {
  switch (source.kind) {
    case "oci":
      return { binary: await pull(source.reference, env, pinned), from: formatReference(source.reference) };
    case "npm":
      return downloadPackage(source.name, source.range, env);
    case "url":
      return { binary: await download(source.url), from: source.url.href };
    case "path":
      return { binary: await readPath(source.path, env), from: source.path };
    case "readyMade":
      checkReadyMade(source.name);
      return { binary: await readLocalHook(readyMadeSource(source.name), env), from: readyMadeModule(source.name) };
  }
}

async function download(url: URL): Promise<Uint8Array> {
  const response = await send(url, {});
  if (!response.ok) {
    await response.body?.cancel();
    throw new InputError(`${url.href} answered ${response.status}. Check the address.`);
  }
  const body = await readBody(response, MAX_MODULE_BYTES, url.href);
  return isTarball(url.pathname) ? (await hookInTarball(body, url.href)).binary : body;
}

async function readPath(path: string, env: Environment): Promise<Uint8Array> {
  if (!isTarball(path)) return readLocalHook(path, env);
  const tarball = readBytes(path, MAX_MODULE_BYTES);
  if (!tarball) throw new InputError(`${path} does not exist. Check the path.`);
  return (await hookInTarball(tarball, path)).binary;
}

export function checkReadyMade(name: string): void {
  const fault = readyMadeFault(name);
  if (fault) throw new InputError(`${fault} ${SOURCE_FORMS}`);
}
