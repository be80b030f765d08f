import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Place } from "../../config/place.js";
import type { JsonObject } from "../../event/event.js";
import type { Grants } from "../../event/grants.js";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { InputError } from "../../system/errors.js";
import { saveFile } from "../../system/save-file.js";
import { describeOffer } from "./describe-offer.js";
import { type ConfigFile, configFileOf, readConfigText, whileLocked } from "./entries/config-file.js";
import { applyChange, type Change, type Entry, listEntries } from "./entries/entries.js";
import { plan } from "./entries/plan.js";
import { isStored, moduleFor, readStored, removeStored, store } from "./entries/stored-modules.js";
import { checkDigest, type Inspection, inspect } from "./inspect.js";
import { faultInEvents, HOOK_NAME, HOOK_NAME_RULE, nameAfter } from "./manifest.js";
import { precompile } from "./precompile.js";
import { requestedBy } from "./requested.js";
import { obtain } from "./sources/obtain.js";
import { parseSource } from "./sources/source.js";
import { checkUpdate } from "./update-rules.js";

export interface AddOptions {
  project?: boolean;
  name?: string;
  /** Pins that the download must meet. `signer` may be `none`. */
  sha256?: string;
  signer?: string;
  replace?: boolean;
  /** In place of the manifest's. */
  event?: string[];
  matcher?: string;
  /** Beside the manifest's. */
  grants?: Partial<Grants>;
  hookConfig?: unknown;
}

/** Gets a hook and pins it in a config, if `agree` does to what it is shown. Until then nothing is written. */
export async function add(
  text: string,
  options: AddOptions,
  place: Place,
  agree: (offer: string) => Promise<boolean>,
): Promise<string> {
  const file = configFileOf(place, options.project ?? false);
  const source = parseSource(text);
  const { binary, from } = await obtain(source, place.env);
  if (options.sha256 !== undefined) checkDigest(binary, options.sha256, from);
  const hook = inspect(binary, from);
  const name = options.name ?? hook.manifest?.name ?? nameAfter(from.replace(/[:@][^/]*$/, ""));
  if (!HOOK_NAME.test(name)) throw new InputError(`The --name is not plain. ${HOOK_NAME_RULE}.`);

  const configText = readConfigText(file);
  const entries = entriesNamed(name, configText, file);
  checkUpdate(entries, { name, source, signer: hook.signer }, options);
  const previous = inspectInstalled(file, entries);

  const isVendored = file.isProject && (source.kind === "path" || source.kind === "readyMade");
  const module = moduleFor(name, hook.sha256, isVendored);
  const fixed: JsonObject = {
    ...{ type: "wasm", name, module },
    // The folders of this machine mean nothing on a teammate's.
    from: file.isProject && source.kind === "path" ? `./${basename(from)}` : from,
    ...{ sha256: hook.sha256, signer: hook.signer ?? undefined },
    ...(options.hookConfig === undefined ? {} : { config: options.hookConfig }),
  };
  const now = requestedBy(hook);
  const chosen = { events: chosenEvents(options, Object.keys(now.events)), grants: options.grants };
  const fault = faultInEvents(chosen.events ?? now.events);
  if (fault) throw new InputError(`${name} would not run. ${fault} Choose with --event and --matcher.`);
  const changeOf = (present: Entry[]): Change =>
    plan({ entries: present, before: previous && requestedBy(previous), now, fixed, chosen });
  const change = changeOf(entries);
  if (change.add.length + change.update.length === 0) {
    throw new InputError(`${from} doesn't say which events it is for. Name them with --event, such as PreToolUse.`);
  }
  if (previous && applyChange(configText, file.path, change) === configText) return `${name} is up to date.`;
  if (!(await agree(describeOffer({ name, from, hook, previous, entries, change })))) {
    throw new InputError("Nothing was added. To agree without the question, repeat with --yes.");
  }

  await precompile(binary, from, place.folders);
  await whileLocked(file, () => {
    const fresh = readConfigText(file);
    const present = entriesNamed(name, fresh, file);
    if (!isDeepStrictEqual(present.map(withoutPlace), entries.map(withoutPlace))) {
      throw new InputError(`${name} was changed in ${file.path} meanwhile. Nothing was added: run this again.`);
    }
    write(file, applyChange(fresh, file.path, changeOf(present)), { module, binary }, present);
  });
  return [
    `${entries.length > 0 ? "Updated" : "Added"} ${name} in ${file.path}.`,
    ...(file.isProject ? projectAdvice(module, isVendored) : []),
  ].join("\n");
}

/** The module comes first and the old one goes last, so that the config never points to nothing. */
function write(file: ConfigFile, text: string, added: { module: string; binary: Uint8Array }, old: Entry[]): void {
  if (Buffer.byteLength(text) > MAX_CONFIG_BYTES) {
    throw new InputError(`${file.path} would grow past the limit of 1 MiB. Make it smaller.`);
  }
  const oldModules = old.map(({ handler }) => handler.module).filter(isStored);
  store(file, added.module, added.binary);
  try {
    saveFile(file.path, text);
  } catch (error) {
    if (!oldModules.includes(added.module)) removeStored(file, added.module);
    throw error;
  }
  for (const module of oldModules) if (!text.includes(module.slice(2))) removeStored(file, module);
}

function entriesNamed(name: string, text: string, file: ConfigFile): Entry[] {
  return listEntries(text, file.path).filter(({ handler }) => handler.name === name);
}

function withoutPlace({ event, matcher, handler }: Entry): unknown {
  return [event, matcher, handler];
}

function inspectInstalled(file: ConfigFile, [entry]: readonly Entry[]): Inspection | undefined {
  const { module, sha256 } = entry?.handler ?? {};
  const binary = isStored(module) ? readStored(file, module, String(sha256)) : undefined;
  return binary && inspect(binary, String(module));
}

function chosenEvents({ event, matcher }: AddOptions, declared: string[]): Record<string, string> | undefined {
  if (!event && matcher === undefined) return undefined;
  return Object.fromEntries((event ?? declared).map((name) => [name, matcher ?? "*"]));
}

function projectAdvice(module: string, isVendored: boolean): string[] {
  return [
    isVendored
      ? `Commit it with .barbless/${module.slice(2)}.`
      : "Commit it. A teammate gets the module with `barbless fetch`.",
    "A project's entry only asks: each user grants with `barbless trust`.",
  ];
}
