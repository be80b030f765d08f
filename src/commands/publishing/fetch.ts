import { existsSync } from "node:fs";
import type { Origin } from "../../config/hook.js";
import { loadConfig } from "../../config/load.js";
import type { Place } from "../../config/place.js";
import type { JsonObject } from "../../event/event.js";
import { attempt, InputError } from "../../system/errors.js";
import { FileStamps } from "../../system/file-stamps.js";
import { plainLine } from "../../system/plain-text.js";
import { admit } from "../../trust/admit.js";
import { fieldsOf } from "../../trust/definition.js";
import { approvalsInForce } from "../../trust/shared.js";
import { approvalsOfPin } from "../../trust/signed/pinned.js";
import { type ConfigFile, configFileOf, readConfigText } from "./entries/config-file.js";
import { listEntries } from "./entries/entries.js";
import { isStored, readStored, store } from "./entries/stored-modules.js";
import { checkDigest, inspect } from "./inspect.js";
import { precompile, precompileHook } from "./precompile.js";
import { obtain } from "./sources/obtain.js";
import { parseSource, publisherOf } from "./sources/source.js";

const MAX_MODULES = 50;

export interface Fetched {
  name: string;
  status: "fetched" | "present" | "built" | "failed";
  from?: string;
  error?: string;
}

export function describeFetched({ name, status, from, error }: Fetched): string {
  const said = {
    fetched: `fetched from ${from}`,
    present: "already there",
    built: "built",
    failed: `FAILED. ${error}`,
  };
  return plainLine(`${name}: ${said[status]}`);
}

/** Downloads what a config lacks, then builds and compiles each other Wasm hook that would run here. */
export async function* fetchAndBuild(place: Place, owner: Origin["owner"]): AsyncGenerator<Fetched> {
  const file = configFileOf(place, owner);
  yield* fetchPinned(file, place);

  // Not through `loadHooks`, which would also record each config as its last good version.
  const stamps = new FileStamps();
  const { hooks: declared, settings, restrictions } = await loadConfig({ ...place, stamps });
  const hooks = await admit(declared, { ...place, settings, restrictions, stamps });
  const wasm = hooks.flatMap(({ handler, ...hook }) => (handler.type === "wasm" ? { ...hook, handler } : []));
  if (wasm.length === 0 && !existsSync(file.path)) {
    throw new InputError(`${file.path} does not exist. \`barbless add\` makes it.`);
  }
  const done = new Set<string>();
  for (const hook of wasm) {
    const { module, from } = hook.handler;
    const isFetchedElsewhere = from !== undefined && (hook.origin.file === file.path || !existsSync(module));
    const build = JSON.stringify([module, hook.script?.start]);
    if (hook.skipped || isFetchedElsewhere || done.has(build)) continue;
    done.add(build);
    yield await resultOf(hook.name, () => precompileHook(hook, place).then(() => ({ status: "built" })));
  }
}

/** Downloads and compiles a config's pinned hooks, or those that are `wanted`. It grants nothing. */
export async function* fetchPinned(
  file: ConfigFile,
  place: Place,
  wanted: (handler: JsonObject) => boolean = () => true,
): AsyncGenerator<Fetched> {
  const handlers = listEntries(readConfigText(file), file.path)
    .map(({ handler }) => handler)
    .filter((handler) => handler.from !== undefined && wanted(handler));
  const pins = new Map(handlers.map((each) => [JSON.stringify([each.module, each.sha256, each.signer]), each]));
  if (pins.size > MAX_MODULES) throw new InputError(`${file.path} pins more than the limit of ${MAX_MODULES} hooks.`);

  for (const handler of pins.values()) {
    const name = plainLine(JSON.stringify(handler.name ?? handler.module ?? "").replaceAll('"', ""), 100);
    yield await resultOf(name, () => fetchOne(handler, file, place));
  }
}

/** For a download that nobody has asked for: a project can't choose a host but one that the user has approved. */
export function fromApprovedPublisher({ project, folders }: Place): (handler: JsonObject) => boolean {
  const approvals = project ? approvalsInForce(project, folders).approvals : [];
  const publisher = ({ from }: JsonObject): string | undefined => attempt(() => publisherOf(parseSource(String(from))));
  return (handler) =>
    approvalsOfPin(handler, approvals).some(({ definition }) => publisher(fieldsOf(definition)) === publisher(handler));
}

async function resultOf(name: string, work: () => Promise<Omit<Fetched, "name">>): Promise<Fetched> {
  try {
    return { name, ...(await work()) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { name, status: "failed", error: error.message };
  }
}

/** The handler may be a stranger's: it chooses no file to read or write, and no argument for npm. */
async function fetchOne(
  { module, sha256, signer, from }: JsonObject,
  file: ConfigFile,
  place: Place,
): Promise<Omit<Fetched, "name">> {
  const cure = `Add it again with \`barbless add${file.isProject ? " --project" : ""}\`.`;
  if (typeof sha256 !== "string" || !/^[\da-f]{64}$/.test(sha256)) {
    throw new InputError(`It is not pinned by a "sha256". ${cure}`);
  }
  if (!isStored(module) || !module.endsWith(`-${sha256.slice(0, 12)}.wasm`)) {
    throw new InputError(`Its "module" must be ./modules/NAME-${sha256.slice(0, 12)}.wasm, after its sha256. ${cure}`);
  }
  const present = readStored(file, module, sha256);
  if (present) {
    await precompile(present, module, place.folders);
    return { status: "present" };
  }

  if (typeof from !== "string") throw new InputError(`Its "from" is no text. ${cure}`);
  const source = parseSource(from);
  if (source.kind === "path") throw new InputError(`It is from a path, which fetch never reads. ${cure}`);
  const { binary } = await obtain(source, place.env, sha256);
  checkDigest(binary, sha256, from);
  const found = inspect(binary, from).signer;
  if (signer !== undefined && signer !== found) {
    throw new InputError(`${from} is not signed by the signer that the config pins. ${cure}`);
  }
  await precompile(binary, from, place.folders);
  store(file, module, binary);
  return { status: "fetched", from };
}
