import { existsSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { isInside } from "../../../patterns/paths.js";
import { safeName } from "../../system/digest.js";
import { attempt } from "../../system/errors.js";
import { realPath } from "../../system/project.js";
import { readText } from "../../system/read-file.js";
import { replaceFile } from "../../system/replace-file.js";
import { MIB } from "../../system/units.js";
import type { UserFolders } from "../../system/user-folders.js";
import { mayHoldHooks } from "../entries/layout.js";
import { RESTRICTION_KEYS } from "../entries/restrictions.js";
import { SETTING_KEYS } from "../entries/settings.js";
import { MAX_TOP_KEYS } from "../limits.js";
import { rulesOf } from "../sources.js";
import type { ConfigFile } from "./config-file.js";
import { leadsThrough } from "./ownership.js";

const MAX_RECORD_BYTES = 16 * MIB;

const Copy = z.object({
  data: z.record(z.string(), z.unknown()),
  hidden: z.optional(z.array(z.object({ path: z.array(z.union([z.string(), z.number()])), value: z.unknown() }))),
});
const Stored = z.object({
  version: z.literal(1),
  project: z.optional(z.string()),
  files: z.record(z.string(), z.string()),
});

/** Records that the disk refused, or must not get. They last as long as this process. */
const unsaved = new Map<string, string>();

/**
 * The last readable version of each config of one owner: the user, or one project. Only hooks and their switches are
 * kept, never an agent's other settings, and a copy goes when its file does. It carries no approval.
 */
export class LastGood {
  readonly #record: string;
  readonly #project?: string;
  readonly #isOnDisk: boolean;
  /** For each config's path, its copy as JSON. */
  readonly #copies: Map<string, string>;
  readonly #changes = new Map<string, string | undefined>();
  readonly #seen = new Set<string>();

  constructor({ state, home }: UserFolders, owner: ConfigFile["owner"], project: string | undefined) {
    this.#project = owner === "project" ? project : undefined;
    // A handler may hold a token. Under this name the sandbox, the jail and protected-files take the file for a secret.
    this.#record = join(state, "configs", `${this.#project ? safeName(this.#project) : "user"}.secrets.json`);
    // A project that holds the folder could read the user's hooks there, and forge them.
    this.#isOnDisk = project === undefined || isInside(project, realPath(home)) || !leadsThrough(project, this.#record);
    this.#copies = this.#read();
  }

  recall(file: string): Pick<ConfigFile, "data" | "hidden"> | undefined {
    this.#seen.add(file);
    const copy = this.#copies.get(file);
    return copy === undefined ? undefined : attempt(() => Copy.parse(JSON.parse(copy)));
  }

  filesIn(folder: string): string[] {
    return [...this.#copies.keys()].filter((file) => dirname(file) === folder);
  }

  /** `undefined` for a file that is gone, or has no hooks. */
  note(file: string, config: ConfigFile | undefined): void {
    this.#seen.add(file);
    const copy = config && attempt(() => copyOf(config));
    if (copy !== this.#copies.get(file)) this.#changes.set(file, copy);
  }

  /** Writes only after a change, and never throws. */
  save(): void {
    for (const file of this.#copies.keys()) {
      if (!this.#seen.has(file) && !attempt(() => lstatSync(file))) this.#changes.set(file, undefined);
    }
    if (this.#changes.size === 0) return;
    // Another process may have read other sources meanwhile.
    const files = { ...Object.fromEntries(this.#read()), ...Object.fromEntries(this.#changes) };
    const text = JSON.stringify({ version: 1, project: this.#project, files });
    unsaved.set(this.#record, text);
    if (!this.#isOnDisk) return;
    try {
      if (Object.values(files).some(Boolean)) replaceFile(this.#record, text, { private: true, durable: false });
      else rmSync(this.#record, { force: true });
      unsaved.delete(this.#record);
    } catch {
      // An older copy must not pass for the last good one.
      attempt(() => rmSync(this.#record));
    }
    if (this.#copies.size === 0) attempt(() => forgetRemovedProjects(dirname(this.#record)));
  }

  #read(): Map<string, string> {
    const text = unsaved.get(this.#record) ?? (this.#isOnDisk ? readPrivate(this.#record) : undefined);
    const stored = text === undefined ? undefined : attempt(() => Stored.parse(JSON.parse(text)));
    return new Map(stored && stored.project === this.#project ? Object.entries(stored.files) : []);
  }
}

function copyOf({ data, hidden, source, format }: ConfigFile): string | undefined {
  const { switchKeys, httpPolicy } = rulesOf(source);
  const settings: string[] = ["hooks", ...switchKeys, ...Object.values(httpPolicy ?? {})];
  if (source === "barbless") settings.push(...SETTING_KEYS, ...RESTRICTION_KEYS);
  if (format === "frontmatter") settings.push("name");
  const kept = Object.keys(data).filter(
    (key, index) => settings.includes(key) || (index < MAX_TOP_KEYS && mayHoldHooks(key)),
  );
  if (kept.length === 0) return undefined;
  return JSON.stringify({ data: Object.fromEntries(kept.map((key) => [key, data[key]])), hidden });
}

function readPrivate(record: string): string | undefined {
  return attempt(() => {
    const stats = lstatSync(record, { throwIfNoEntry: false });
    const isPrivate = stats && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0;
    return isPrivate ? readText(record, MAX_RECORD_BYTES) : undefined;
  });
}

function forgetRemovedProjects(folder: string): void {
  for (const name of readdirSync(folder)) {
    const project = attempt(() => Stored.parse(JSON.parse(readPrivate(join(folder, name)) ?? "")).project);
    if (project !== undefined && !existsSync(project)) rmSync(join(folder, name), { force: true });
  }
}
