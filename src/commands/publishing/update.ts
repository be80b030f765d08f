import type { Origin } from "../../config/hook.js";
import type { Place } from "../../config/place.js";
import type { JsonObject } from "../../event/event.js";
import { InputError } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { isAtLeast } from "../../trust/signed/release.js";
import { prepare } from "./add.js";
import { type ConfigFile, configFileOf, readConfigText, whileLocked } from "./entries/config-file.js";
import { listEntries } from "./entries/entries.js";
import { isStored, removeUnused } from "./entries/stored-modules.js";
import { fetchPinned } from "./fetch.js";
import { newestOf } from "./sources/newest.js";
import { parseSource } from "./sources/source.js";

export interface Updated {
  name: string;
  /** `pinned`: its source names one file for good. `waiting`: the update needs an agreement that was not given. */
  status: "updated" | "current" | "pinned" | "waiting" | "failed";
  /** The version in the config now, and the one before. */
  version?: string;
  previous?: string;
  detail?: string;
}

interface UpdateReport {
  file: string;
  hooks: Updated[];
  /** The modules that no entry names any more. */
  removed: string[];
}

type Agree = (offer: string) => Promise<boolean>;

/** Brings a config's added hooks, or those named, up to date. One that fails stays as it is, and stops no other. */
export async function update(
  names: readonly string[],
  owner: Origin["owner"],
  place: Place,
  agree: Agree,
): Promise<UpdateReport> {
  const file = configFileOf(place, owner);
  const handlers = listEntries(readConfigText(file), file.path).map(({ handler }) => handler);
  const added = new Map(
    handlers.flatMap((each) =>
      typeof each.name === "string" && each.from && isStored(each.module) ? [[each.name, each] as const] : [],
    ),
  );
  const unknown = names.find((name) => !added.has(name));
  if (unknown !== undefined) {
    const cure = "A ready-made hook follows Barbless's upgrades, and --project chooses the project's config.";
    throw new InputError(`${file.path} records no source for ${plainLine(unknown, 100)}. ${cure}`);
  }

  const hooks: Updated[] = [];
  for (const [name, handler] of added) {
    if (names.length > 0 && !names.includes(name)) continue;
    try {
      hooks.push({ name, ...(await updateOne(name, handler, { file, owner, place, agree })) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      hooks.push({ name, status: "failed", detail: error.message });
    }
  }
  // An earlier release judges in the place of one that can't be fetched.
  const isSettled = names.length === 0 && handlers.length > 0 && hooks.every(({ status }) => status !== "failed");
  const removed = isSettled ? await whileLocked(file.path, () => removeUnused(file, readConfigText(file))) : [];
  return { file: file.path, hooks, removed };
}

async function updateOne(
  name: string,
  { from }: JsonObject,
  { file, owner, place, agree }: { file: ConfigFile; owner: Origin["owner"]; place: Place; agree: Agree },
): Promise<Omit<Updated, "name">> {
  const source = parseSource(String(from));
  // A project's config may be a stranger's, and chooses no file to read.
  const isLocal = source.kind === "path" && file.isProject;
  if (isLocal || source.kind === "readyMade" || (source.kind === "oci" && source.reference.digest)) {
    return { status: "pinned", detail: `It is pinned to ${from}. \`barbless add\` changes that.` };
  }
  // The present manifest shows which of the entries' settings are the user's own. If it is gone, the question shows all.
  for await (const _ of fetchPinned(file, place, (each) => each.name === name));

  const addition = await prepare(await newestOf(source, place.env), { name, owner }, place);
  const { hook, previous, offer, isRoutine, commit } = addition;
  const [was, is] = [previous?.manifest?.version, hook.manifest?.version];
  if (offer === undefined || hook.sha256 === previous?.sha256) return { status: "current", version: was };
  if (was && is && !isAtLeast(is, was))
    return { status: "current", version: was, detail: `Its source has only ${is}.` };
  if (previous?.manifest && hook.manifest?.name !== previous.manifest.name) {
    throw new InputError(`Its source now holds another hook, ${hook.manifest?.name}. \`barbless add\` takes that.`);
  }
  if (!isRoutine && !(await agree(offer))) {
    return {
      status: "waiting",
      version: was,
      detail: `${is ?? "Its update"} needs your agreement: repeat with --yes.`,
    };
  }
  await commit();
  return { status: "updated", version: is, previous: was };
}

export function describeUpdate({ file, hooks, removed }: UpdateReport, owner: Origin["owner"]): string[] {
  const lines = hooks.map(({ name, status, version = "", previous, detail = "" }) => {
    const said = {
      updated: `updated${previous ? ` from ${previous}` : ""}${version && ` to ${version}`}.`,
      current: `${version} is up to date.`.trim(),
      pinned: "left as it is.",
      waiting: "not updated.",
      failed: "FAILED.",
    };
    return `${name}: ${said[status]} ${detail}`.trim();
  });
  const hint = owner === "user" ? " --project updates the project's." : "";
  if (hooks.length === 0) lines.push(`${file} has no hook with a source.${hint}`);
  if (owner === "project" && hooks.some(({ status }) => status === "updated")) lines.push(`Commit ${file}.`);
  return [...lines, ...removed.map((module) => `Removed ${module}, which no entry names.`)].map((line) =>
    plainLine(line),
  );
}
