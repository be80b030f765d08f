import { existsSync } from "node:fs";
import type { Place } from "../../config/place.js";
import type { JsonObject } from "../../event/event.js";
import { InputError } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { type ConfigFile, configFileOf, readConfigText } from "./entries/config-file.js";
import { listEntries } from "./entries/entries.js";
import { isStored, readStored, store } from "./entries/stored-modules.js";
import { checkDigest, inspect } from "./inspect.js";
import { precompile } from "./precompile.js";
import { obtain } from "./sources/obtain.js";
import { parseSource } from "./sources/source.js";

const MAX_MODULES = 50;

/** Downloads the pinned hooks that a config lacks, and tells whether all are there now. It grants nothing. */
export async function fetchPinned(place: Place, ofUser: boolean, report: (line: string) => void): Promise<boolean> {
  const file = configFileOf(place, !ofUser);
  if (!existsSync(file.path)) throw new InputError(`${file.path} does not exist. \`barbless add\` makes it.`);
  const handlers = listEntries(readConfigText(file), file.path)
    .map(({ handler }) => handler)
    .filter(({ from }) => from !== undefined);
  const pins = new Map(handlers.map((each) => [JSON.stringify([each.module, each.sha256, each.signer]), each]));
  if (pins.size === 0) report(plainLine(`${file.path} has no hook with a "from".`));
  if (pins.size > MAX_MODULES) throw new InputError(`${file.path} pins more than the limit of ${MAX_MODULES} hooks.`);

  let isComplete = true;
  for (const handler of pins.values()) {
    const name = plainLine(JSON.stringify(handler.name ?? handler.module ?? "").replaceAll('"', ""), 100);
    try {
      report(plainLine(`${name}: ${await fetchOne(handler, file, place)}`));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      report(plainLine(`${name}: FAILED. ${error.message}`));
      isComplete = false;
    }
  }
  return isComplete;
}

/** The handler may be a stranger's: it chooses no file to read or write, and no argument for npm. */
async function fetchOne({ module, sha256, signer, from }: JsonObject, file: ConfigFile, place: Place): Promise<string> {
  const cure = `Add it again with \`barbless add${file.isProject ? " --project" : ""}\`.`;
  if (typeof sha256 !== "string" || !/^[\da-f]{64}$/.test(sha256)) {
    throw new InputError(`It is not pinned by a "sha256". ${cure}`);
  }
  if (!isStored(module) || !module.endsWith(`-${sha256.slice(0, 12)}.wasm`)) {
    throw new InputError(`Its "module" must be ./modules/NAME-${sha256.slice(0, 12)}.wasm, after its sha256. ${cure}`);
  }
  if (readStored(file, module, sha256)) return "already there";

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
  return `fetched from ${from}`;
}
