import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Origin } from "../../config/hook.js";
import { loadConfig } from "../../config/load.js";
import type { Place } from "../../config/place.js";
import type { JsonObject } from "../../event/event.js";
import { type Grants, grantsBeyond } from "../../event/grants.js";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { InputError } from "../../system/errors.js";
import { FileStamps } from "../../system/file-stamps.js";
import { readyMadeName } from "../../system/ready-made.js";
import { saveFile } from "../../system/save-file.js";
import { whyRestricted } from "../../trust/restrict.js";
import { candidateOf, type Offered } from "./candidate.js";
import { describeOffer, describeShortfall, entriesAfter } from "./describe-offer.js";
import { type ConfigFile, configFileOf, readConfigText, whileLocked } from "./entries/config-file.js";
import { applyChange, type Change, type Entry, listEntries } from "./entries/entries.js";
import { grantsOf, plan } from "./entries/plan.js";
import { isStored, moduleFor, readStored, removeStored, store } from "./entries/stored-modules.js";
import { type Inspection, inspect } from "./inspect.js";
import { faultInEvents, HOOK_NAME, HOOK_NAME_RULE, nameAfter } from "./manifest.js";
import { precompile } from "./precompile.js";
import { requestedBy } from "./requested.js";
import { settingsFaults } from "./settings-schema.js";
import { type HookSource, parseSource } from "./sources/source.js";
import { checkUpdate } from "./update-rules.js";

export interface AddOptions {
  /** Whose config it goes into. */
  owner: Origin["owner"];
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

/** One hook, ready to be written. Without an `offer` there is nothing to change. */
interface Addition {
  name: string;
  offer?: string;
  hook: Offered;
  previous?: Offered;
  /** An update by the pinned signer that gets no more grants. */
  isRoutine?: boolean;
  /** Gives the lines for the user. */
  commit(): Promise<string[]>;
}

type StoredModule = { module: string; binary: Uint8Array };

const FOR_ONE_HOOK = { name: "--name", sha256: "--sha256", grants: "--grants", hookConfig: "--hook-config" } as const;

/** Gets hooks and enters them in a config, if `agree` does to what it is shown. Until then nothing is written. */
export async function add(
  sources: readonly string[],
  options: AddOptions,
  place: Place,
  agree: (offers: string[]) => Promise<boolean>,
  report: (line: string) => void,
): Promise<void> {
  const texts = [...new Set(sources)];
  const [, flag] = Object.entries(FOR_ONE_HOOK).find(([key]) => key in options) ?? [];
  if (flag && texts.length > 1) throw new InputError(`${flag} is for one hook. Add that one by itself.`);

  const additions: Addition[] = [];
  for (const source of texts.map(parseSource)) {
    const addition = await prepare(source, options, place);
    if (additions.some(({ name }) => name === addition.name)) {
      throw new InputError(`Two of these hooks are called ${addition.name}. Add one by itself, with another --name.`);
    }
    additions.push(addition);
  }
  const offers = additions.flatMap(({ offer }) => offer ?? []);
  if (offers.length > 0 && !(await agree(offers))) {
    throw new InputError("Nothing was added. To agree without the question, repeat with --yes.");
  }
  for (const { commit } of additions) for (const line of await commit()) report(line);
  if (options.owner === "project" && offers.length > 0)
    report("A project's entry only asks: each user grants with `barbless trust`.");
}

export async function prepare(source: HookSource, options: AddOptions, place: Place): Promise<Addition> {
  const file = configFileOf(place, options.owner);
  const { hook, from, binary } = await candidateOf(source, options.sha256, place.env);
  const name = options.name ?? hook.manifest?.name ?? nameAfter(from.replace(/[:@][^/]*$/, ""));
  if (!HOOK_NAME.test(name)) throw new InputError(`The --name is not plain. ${HOOK_NAME_RULE}.`);

  const [slip] = settingsFaults(hook.manifest?.settings, options.hookConfig);
  if (slip) throw new InputError(`--hook-config doesn't fit ${name}. ${slip}`);

  const configText = readConfigText(file);
  const entries = entriesNamed(name, configText, file);
  checkUpdate(entries, { name, source, signer: hook.signer }, options);

  const isVendored = file.isProject && (source.kind === "path" || source.kind === "readyMade");
  const module = hook.sha256 ? moduleFor(name, hook.sha256, isVendored) : from;
  // The folders of this machine mean nothing on a teammate's.
  const origin = file.isProject && source.kind === "path" ? `./${basename(from)}` : from;
  const fixed: JsonObject = {
    ...{ type: "wasm", name, module, from: binary && origin },
    ...{ sha256: hook.sha256, signer: hook.signer ?? undefined },
    ...(options.hookConfig === undefined ? {} : { config: options.hookConfig }),
  };
  const now = requestedBy(hook);
  // Entries that follow upgrades don't show what was asked for before. So all in them counts as the user's choice.
  const isFollowed = entries.some(({ handler }) => handler.module === from);
  const resets = isFollowed && options.replace;
  const previous = isFollowed && !resets ? hook : inspectInstalled(file, entries);
  const events = chosenEvents(options, Object.keys(now.events)) ?? (resets ? now.events : undefined);
  const fault = faultInEvents(events ?? now.events);
  if (fault) throw new InputError(`${name} would not run. ${fault} Choose with --event and --matcher.`);
  const chosen = { events, grants: options.grants };
  const changeOf = (present: Entry[]): Change =>
    plan({ entries: present, before: previous && requestedBy(previous), now, fixed, chosen });
  const change = changeOf(entries);
  if (change.add.length + change.update.length === 0) {
    throw new InputError(`${from} doesn't say which events it is for. Name them with --event, such as PreToolUse.`);
  }
  const grants = grantsOf(...entriesAfter(change).map(({ handler }) => handler));
  const { restrictions } = await loadConfig({ ...place, config: {}, stamps: new FileStamps() });
  const subject = { grants, signer: hook.signer, isReadyMade: !binary };
  const refusal = restrictions && options.owner !== "organisation" && whyRestricted(subject, restrictions);
  if (refusal) throw new InputError(`${name} would not run. ${refusal}`);
  const notes = isFollowed && !resets ? describeShortfall(name, now, change) : [];
  if ((previous || resets) && applyChange(configText, file.path, change) === configText) {
    return { name, hook, previous, commit: async () => [`${name} is up to date.`, ...notes] };
  }

  const commit = async (): Promise<string[]> => {
    if (binary) await precompile(binary, from, place.folders);
    await whileLocked(file.path, () => {
      const fresh = readConfigText(file);
      const present = entriesNamed(name, fresh, file);
      if (!isDeepStrictEqual(present.map(withoutPlace), entries.map(withoutPlace))) {
        throw new InputError(`${name} was changed in ${file.path} meanwhile. Nothing was added: run this again.`);
      }
      write(file, applyChange(fresh, file.path, changeOf(present)), binary && { module, binary }, present);
    });
    const done = `${entries.length > 0 ? "Updated" : "Added"} ${name} in ${file.path}.`;
    return [done, ...notes, ...(file.isProject ? [commitAdvice(module)] : [])];
  };
  const isSameSigner = hook.signer !== null && hook.signer === previous?.signer;
  const granted = grantsOf(...entries.map(({ handler }) => handler));
  const isRoutine = isSameSigner && grantsBeyond(grants, granted).length === 0;
  const offer = describeOffer({ name, from, hook, previous, entries, change });
  return { name, hook, previous, isRoutine, offer, commit };
}

/** The module comes first and the old one goes last, so that the config never points to nothing. */
function write(file: ConfigFile, text: string, added: StoredModule | undefined, old: Entry[]): void {
  if (Buffer.byteLength(text) > MAX_CONFIG_BYTES) {
    throw new InputError(`${file.path} would grow past the limit of 1 MiB. Make it smaller.`);
  }
  const oldModules = old.map(({ handler }) => handler.module).filter(isStored);
  if (added) store(file, added.module, added.binary);
  try {
    saveFile(file.path, text);
  } catch (error) {
    if (added && !oldModules.includes(added.module)) removeStored(file, added.module);
    throw error;
  }
  for (const module of oldModules) if (!text.includes(module.slice(2))) removeStored(file, module);
}

function entriesNamed(name: string, text: string, file: ConfigFile): Entry[] {
  return listEntries(text, file.path).filter(({ handler }) => (handler.name ?? readyMadeName(handler.module)) === name);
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

function commitAdvice(module: string): string {
  if (!isStored(module)) return "Commit it.";
  return module.startsWith("./vendor/")
    ? `Commit it with .barbless/${module.slice(2)}.`
    : "Commit it. A teammate gets the module with `barbless fetch`.";
}
