import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { HOOK, type KeptFile, type Part, PLUGIN, type ProjectSource, SWITCH } from "../../agents/project-sources.js";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { sha256 } from "../../system/digest.js";
import { attempt, causeOf, InputError } from "../../system/errors.js";
import type { JsonObject } from "../../system/json.js";
import { realPath } from "../../system/project.js";
import { readText } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";
import { fileState, UNREADABLE } from "../file-state.js";
import { parseDocument, parseSettings } from "./formats.js";
import { asJson, keptSettings } from "./keys.js";

const MAX_PATHS = 10_000;
const MAX_BYTES = 128 * MIB;
const MAX_PARTS = 5_000;
/** As for a hook, an approval doesn't cover the insides of these. */
const PACKAGES = ["node_modules", ".git", "__pycache__", ".venv"];

interface SurveyOptions {
  /** A real path. */
  cwd: string;
  project?: string;
  home: string;
  isTrusted(part: Part): boolean;
}

/** Reads an agent's sources in a project. Runs none of its code, and makes a part of whatever it can't read. */
export async function survey(
  sources: readonly ProjectSource[],
  options: SurveyOptions,
): Promise<{ parts: Part[]; kept: KeptFile[] }> {
  const { cwd, project, home } = options;
  const folders = [cwd];
  const ownHome = realPath(home);
  for (let last = cwd; last !== ownHome && last !== dirname(last); last = dirname(last)) folders.unshift(dirname(last));

  const reader = new Reader(project ?? cwd, options.isTrusted);
  for (const source of sources) {
    for (const folder of folders) {
      const isProjects = project !== undefined && isInside(project, folder);
      const isUsers = folder === ownHome && source.path.startsWith(".");
      const isRead =
        isProjects || (source.upwards && !isUsers && (project !== undefined || source.kind === "instructions"));
      if (isRead) await reader.read({ source, folder, isWhollyTrusted: false, above: [] }, join(folder, source.path));
    }
  }
  return { parts: reader.parts, kept: reader.kept };
}

interface Site {
  source: ProjectSource;
  folder: string;
  /** Behind a link that the user trusts. What is there is not the repository's to change. */
  isWhollyTrusted: boolean;
  /** The real paths of the folders on the way here, to end a loop of links. */
  above: string[];
}

class Reader {
  readonly parts: Part[] = [];
  readonly kept: KeptFile[] = [];
  readonly #seen = new Set<string>();
  #paths = 0;
  #bytes = 0;

  constructor(
    readonly root: string,
    readonly isTrusted: SurveyOptions["isTrusted"],
  ) {}

  async read(site: Site, path: string): Promise<void> {
    if (this.#seen.has(path) || !existsSync(path)) return;
    try {
      this.#seen.add(path);
      if (site.source.kind === "inert") return;
      const real = realpathSync.native(path);
      if (!site.isWhollyTrusted && !isInside(this.root, real) && !isInside(site.folder, real)) {
        if (!this.#judge(site, path, { noun: "link out of the project", value: real })) return;
        site = { ...site, isWhollyTrusted: true };
      }
      if (!this.#measure(path)) await this.#readFile(site, path);
      else if (!site.above.includes(real)) await this.#readFolder({ ...site, above: [...site.above, real] }, path);
    } catch (error) {
      // Past a limit, one part stands for all the rest of a source.
      if (error instanceof TooMuch && path !== join(site.folder, site.source.path)) throw error;
      const fault =
        error instanceof InputError ? error.message : `It can't be read (${causeOf(error)}). Mend or remove it.`;
      this.parts.push({
        noun: "unreadable file",
        file: relative(this.root, path),
        keys: [],
        value: "",
        folder: site.folder,
        digest: sha256(path),
        fault,
      });
    }
  }

  async #readFolder(site: Site, path: string): Promise<void> {
    const { kind, pluginMark } = site.source;
    const isTop = path === join(site.folder, site.source.path);
    if (kind === "files" && !isTop && !site.source.isHarmless)
      return void this.#judgeWhole(site, path, site.source.noun);
    if (kind === "skills" && !isTop && pluginMark && existsSync(join(path, pluginMark))) {
      if (this.#judgeWhole(site, path, PLUGIN)) this.#keep(site, path, {}, "", true);
    } else if (kind === "skills" && !isTop && existsSync(join(path, "SKILL.md"))) {
      await this.read(site, join(path, "SKILL.md"));
    } else if (kind !== "toml" && kind !== "dotenv") {
      for (const entry of entriesOf(path)) await this.read(site, entry);
    }
  }

  async #readFile(site: Site, path: string): Promise<void> {
    const { kind, noun, isHarmless } = site.source;
    const textOf = (): string => readText(path, MAX_CONFIG_BYTES) ?? "";
    if (kind === "files") {
      if (attempt(() => isHarmless?.(textOf(), path)) || this.#judgeWhole(site, path, noun))
        this.#keep(site, path, {}, "");
    } else if (kind === "json" || kind === "toml" || kind === "dotenv") {
      if (kind === "json" && !/\.jsonc?$/.test(path)) return;
      const data = parseSettings(textOf(), kind);
      if (data) this.#keep(site, path, this.#keptOf(site, path, data), "");
      else this.#judgeWhole(site, path, "file that can't be parsed");
    } else if (kind === "skills" ? basename(path) === "SKILL.md" : /\.md$/i.test(path)) {
      const whole = textOf();
      const { data, text } = await parseDocument(whole);
      if (kind === "instructions") return this.#keep(site, path, data, whole);
      const kept = this.#keptOf(site, path, data);
      if (isHarmless?.(text, path) === false && !this.#judge(site, path, { noun, value: commandsIn(text) }, text))
        return;
      this.#keep(site, path, kept, text);
    }
  }

  #keptOf(site: Site, path: string, data: JsonObject): JsonObject {
    return keptSettings(data, site.source.keys ?? {}, (keys, value, { noun, covers }) => {
      const covered = covers?.(value, site.folder).flatMap((each) => this.#statesUnder(each));
      const isSecret = site.source.kind === "dotenv";
      return this.#judge(site, path, { noun, keys, value, isSecret }, covered) && noun !== HOOK && noun !== SWITCH;
    });
  }

  #judgeWhole(site: Site, path: string, noun: string | undefined): boolean {
    return this.#judge(site, path, { noun, value: "" }, site.isWhollyTrusted || this.#statesUnder(path));
  }

  /** An index is no part of the content, so that adding to a list doesn't untrust its other items. */
  #judge(site: Site, path: string, found: Partial<Part>, covered?: unknown): boolean {
    if (site.isWhollyTrusted) return true;
    if (this.parts.length >= MAX_PARTS)
      throw new TooMuch(`A project may have ${MAX_PARTS} things to approve. Remove some.`);
    const { noun = "setting", keys = [], value, isSecret } = found;
    const file = relative(this.root, path);
    const digest = sha256(asJson([file, keys.filter((key) => typeof key === "string"), value, covered]));
    const part = { noun, file, keys, value, isSecret, folder: site.folder, digest };
    this.parts.push(part);
    return this.isTrusted(part);
  }

  #keep({ source, folder }: Site, path: string, data: JsonObject, text: string, isPlugin = false): void {
    this.kept.push({ source, folder, path, data, text, isPlugin });
  }

  #statesUnder(path: string, above: readonly string[] = []): string[] {
    const name = relative(this.root, path);
    const isFolder = existsSync(path) && this.#measure(path);
    const [state, real] = [fileState(this.root, name), realPath(path)];
    if (state === UNREADABLE)
      throw new InputError(`${name} is no readable, regular file, or is too large. Mend or remove it.`);
    const entries = isFolder && state.startsWith("folder") && !above.includes(real) ? entriesOf(path) : [];
    const own = entries.filter((entry) => !PACKAGES.includes(basename(entry)));
    return [`${name} ${state}`, ...own.flatMap((entry) => this.#statesUnder(entry, [...above, real]))];
  }

  /** Counts a path against the limits, and says whether it is a folder. */
  #measure(path: string): boolean {
    const stats = statSync(path);
    this.#bytes += stats.size;
    if (++this.#paths <= MAX_PATHS && this.#bytes <= MAX_BYTES) return stats.isDirectory();
    throw new TooMuch(
      `A project may have ${MAX_PATHS} files of settings, skills and plugins, of ${MAX_BYTES / MIB} MiB together. Remove some.`,
    );
  }
}

class TooMuch extends InputError {}

function entriesOf(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => name !== ".DS_Store");
  return names.sort().map((name) => join(folder, name));
}

/** For the user's eye only. The approval covers the whole text. */
function commandsIn(text: string): string[] {
  return [...text.matchAll(/```!([^`]*)|!\S{0,40}?`([^`]*)/g)].map(([, block, inline]) =>
    (block ?? inline ?? "").trim(),
  );
}
