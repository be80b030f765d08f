import { existsSync, opendirSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isInside } from "../../../patterns/paths.js";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt, causeOf, codeOf, InputError, messageOf } from "../../system/errors.js";
import type { FileStamps } from "../../system/file-stamps.js";
import { isObject, type JsonObject, parseObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import { isUndecodable } from "../../system/project.js";
import { readText } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";
import { mayHoldHooks } from "../entries/layout.js";
import { eventsNamedIn, GUARDED_EVENT } from "../events.js";
import type { Problem, Source } from "../hook.js";
import {
  CONFIG_VERSION,
  MAX_FOLDER_ENTRIES,
  MAX_PROJECT_CONFIG_BYTES,
  MAX_PROJECT_PATHS,
  MAX_PROJECT_TOML_BYTES,
  MAX_PROJECT_YAML_TOKENS,
} from "../limits.js";
import { dialectOf } from "../sources.js";
import { FILE_FOR_FOLDER, isAbsent, obstacleTo } from "./absence.js";
import { type ConfigFile, type Format, ParseFailure, requireUtf8 } from "./config-file.js";
import { readFrontmatter } from "./frontmatter.js";
import type { LastGood } from "./last-good.js";
import { hiddenIn, parseLenientJson, parseToml } from "./parse.js";

const LANGUAGES: Record<Format, string> = { json: "JSON", toml: "TOML", frontmatter: "YAML" };

const ALLOWANCES = {
  paths: { limit: MAX_PROJECT_PATHS, words: `${MAX_PROJECT_PATHS} config files, sub-agents and skills` },
  config: { limit: MAX_PROJECT_CONFIG_BYTES, words: `${MAX_PROJECT_CONFIG_BYTES / MIB} MiB of config files` },
  toml: { limit: MAX_PROJECT_TOML_BYTES, words: `${MAX_PROJECT_TOML_BYTES / 1024} KiB of TOML` },
  yaml: { limit: MAX_PROJECT_YAML_TOKENS, words: `${MAX_PROJECT_YAML_TOKENS} YAML tokens of hooks in frontmatter` },
};

/** Some editors move a file away before they write it anew. One that has just gone gets this long to come back. */
const SAVING_MS = 150;

export type Reader = Pick<ConfigReader, "config" | "unread" | "text" | "list" | "failed" | "report">;

/** Reads the user's files or, given `project`, that project's: no link may lead out of it, and its work is bounded. */
export class ConfigReader {
  readonly problems: Problem[] = [];
  readonly #stamps: FileStamps;
  readonly #project?: string;
  readonly #spent = { paths: 0, config: 0, toml: 0, yaml: 0 };
  readonly #lastGood?: LastGood;
  /** For each path that could not be read, the problem that says so. */
  readonly #broken = new Map<string, Problem>();
  #exhausted = false;
  #waitsUntil?: number;

  constructor(stamps: FileStamps, project?: string, lastGood?: LastGood) {
    this.#stamps = stamps;
    this.#project = project;
    this.#lastGood = lastGood;
  }

  /**
   * `undefined` if the file is absent, or is TOML or frontmatter that doesn't mention hooks. One that can't be read is
   * reported, and comes with a `fault`.
   */
  async config(file: string, source: Source, format: Format): Promise<ConfigFile | undefined> {
    const kept = this.#lastGood?.recall(file);
    if (kept) await this.#waitFor(file);
    const text = format === "frontmatter" ? this.#attempt(file, () => readFrontmatter(file), false) : this.text(file);
    const isEmpty = (): unknown => text?.trim() === "" || attempt(() => statSync(file).size === 0);
    if (kept && !this.failed(file) && Object.keys(kept.data).some(mayHoldHooks) && isEmpty()) {
      this.report(
        file,
        `It is empty, as when it is half saved. To remove its hooks, delete it${format === "json" ? " or write {}" : ""}.`,
      );
    }
    const config = text === undefined || this.failed(file) ? undefined : await this.#parse(file, source, format, text);
    if (this.#exhausted) return undefined;
    const problem = this.#broken.get(file);
    if (!problem) {
      this.#lastGood?.note(file, config);
      return config;
    }

    const outcome = kept ? "Until then its last good version holds." : "Until then none of its hooks run.";
    if (problem.file === file && !problem.message.endsWith(outcome)) problem.message += ` ${outcome}`;
    // A file that is cut short may have lost its hooks, but an agent's whole settings that name none have had none.
    const isHookless =
      !kept && source !== "barbless" && text !== undefined && /\}\s*$/.test(text) && !/hook/i.test(text);
    const named = eventsNamedIn(`${text} ${JSON.stringify(kept ?? {})}`);
    const events = isHookless ? [] : [...new Set([GUARDED_EVENT, ...named])];
    return { ...this.unread(file, source), format, ...kept, fault: { isLastGood: kept !== undefined, events } };
  }

  /** Stands for the configs at a path that has a problem. */
  unread(path: string, source: Source): ConfigFile {
    return {
      ...this.#fileAt(path, source),
      format: "json",
      data: {},
      fault: { isLastGood: false, events: [GUARDED_EVENT] },
    };
  }

  text(file: string): string | undefined {
    return this.#attempt(file, () => requireUtf8(readText(file, MAX_CONFIG_BYTES)), true);
  }

  /**
   * The paths in a folder, sorted, without hidden names. A sub-agent or a skill that can't be found doesn't run, and so
   * needs no guard. Other folders are `needed`: whatever is in the way is reported.
   */
  list(folder: string, isNeeded: boolean = false): string[] {
    const paths = this.#attempt(
      folder,
      () => this.#names(folder, isNeeded).map((name) => join(folder, name)),
      isNeeded,
    );
    return [...new Set([...(paths ?? []), ...(this.#lastGood?.filesIn(folder) ?? [])])].sort();
  }

  watch(path: string): void {
    this.#stamps.watch(path);
  }

  /** False if nothing is at this path, which is then watched in place of all that it could hold. */
  mayHold(folder: string): boolean {
    if (!isAbsent(folder)) return true;
    this.#stamps.watch(folder);
    return !isAbsent(folder);
  }

  /** Whether a file has a problem that kept it from being read. */
  failed(file: string): boolean {
    return this.#broken.has(file);
  }

  report(file: string, message: string, place?: string): undefined {
    const isSame = (each: Problem): boolean => each.file === file && each.message.startsWith(message);
    const problem = this.problems.find(isSame) ?? { file, place, message };
    this.#broken.set(file, problem);
    if (!this.problems.includes(problem)) this.problems.push(problem);
  }

  async #parse(file: string, source: Source, format: Format, text: string): Promise<ConfigFile | undefined> {
    if (format === "toml" && !/hook|tool_?use/i.test(text) && this.#lastGood?.recall(file) === undefined)
      return undefined;
    if (!this.#afford(format === "toml" ? "toml" : "config", text.length, file)) return undefined;
    try {
      if (format === "frontmatter" && this.#project !== undefined) {
        const { countTokens } = await import("./parse-yaml.js");
        if (!this.#afford("yaml", countTokens(text), file)) return undefined;
      }
      const data = await parse(text, format);
      if (!isObject(data)) return this.report(file, 'It must hold an object, such as {"hooks": {}}.');
      const fault = source === "barbless" && versionFault(data);
      if (fault) return this.report(file, fault, "version");
      const hidden = format === "json" ? hiddenIn(text, data) : undefined;
      return { ...this.#fileAt(file, source), format, data, text, hidden };
    } catch (error) {
      const cause = error instanceof RangeError ? "it is nested too deeply" : plainLine(messageOf(error), 200);
      const { message, line } = error instanceof ParseFailure ? error : new ParseFailure(cause);
      const sentence = `It is not valid ${LANGUAGES[format]} (${message}). Correct it.`;
      return this.report(file, sentence, line === undefined ? undefined : `line ${line}`);
    }
  }

  #fileAt(file: string, source: Source): Pick<ConfigFile, "source" | "owner" | "file" | "folder" | "dialect"> {
    const owner = this.#project === undefined ? "user" : "project";
    return { source, owner, file, folder: dirname(file), dialect: dialectOf(source) };
  }

  async #waitFor(file: string): Promise<void> {
    if (existsSync(file)) return;
    const changed = attempt(() => statSync(dirname(file)).ctimeMs) ?? 0;
    this.#waitsUntil ??= Date.now() + SAVING_MS;
    while (Date.now() < Math.min(changed + SAVING_MS, this.#waitsUntil) && !existsSync(file)) await setTimeout(5);
  }

  #names(folder: string, isNeeded: boolean): string[] {
    const stats = statSync(folder);
    if (isNeeded && stats.isFile() && stats.size > 0) throw new InputError(FILE_FOR_FOLDER);
    if (!stats.isDirectory()) return [];
    const names: string[] = [];
    const directory = opendirSync(folder);
    try {
      for (let entry = directory.readSync(); entry; entry = directory.readSync()) {
        if (names.push(entry.name) <= MAX_FOLDER_ENTRIES) continue;
        throw new InputError(`It has more than ${MAX_FOLDER_ENTRIES} entries, so none is read. Move some away.`);
      }
    } finally {
      directory.closeSync();
    }
    return names.filter((name) => !name.startsWith("."));
  }

  #attempt<T>(path: string, read: () => T, isNeeded: boolean): T | undefined {
    if (!this.#afford("paths", 1, path)) return undefined;
    this.#stamps.watch(path);
    try {
      if (!statSync(path, { throwIfNoEntry: false })) return this.#explainAbsence(path, isNeeded);
      if (this.#project !== undefined && !isInside(this.#project, realpathSync.native(path))) {
        const why = isInside(this.#project, path)
          ? "A link leads out of the project"
          : "It is the repository's, by its place or by a link, but lies outside the project";
        return this.report(path, `${why}, so it is not read. Put a copy in the project.`);
      }
      return read();
    } catch (error) {
      if (codeOf(error) === "ENOTDIR") return this.#explainAbsence(path, isNeeded);
      if (error instanceof InputError) return this.report(path, error.message.replace(path, "It"));
      return this.report(path, `It can't be read (${causeOf(error)}). Check its permissions and links.`);
    }
  }

  #explainAbsence(path: string, isNeeded: boolean): undefined {
    const obstacle = isNeeded || isUndecodable(path) ? obstacleTo(path) : undefined;
    if (!obstacle) return;
    this.#stamps.watch(obstacle.at);
    this.report(obstacle.at, obstacle.message);
    this.#broken.set(path, this.#broken.get(obstacle.at) as Problem);
  }

  #afford(kind: keyof typeof ALLOWANCES, amount: number, file: string): boolean {
    if (this.#project === undefined) return true;
    const { limit, words } = ALLOWANCES[kind];
    if (this.#exhausted) return false;
    this.#spent[kind] += amount;
    if (this.#spent[kind] <= limit) return true;
    const message = `A project may have ${words}. This one and those after it are not read. Remove some.`;
    this.problems.unshift({ file, message });
    this.#exhausted = true;
    return false;
  }
}

async function parse(text: string, format: Format): Promise<unknown> {
  if (format === "toml") return parseToml(text);
  // The library is large, and few users have hooks in frontmatter.
  if (format === "frontmatter") return (await import("./parse-yaml.js")).parseYaml(text);
  return parseObject(text) ?? parseLenientJson(text);
}

/** Why this release can't read one of Barbless's own configs. */
export function versionFault({ version }: JsonObject): string | undefined {
  const number = typeof version === "string" ? Number(version) : (version ?? CONFIG_VERSION);
  if (number === CONFIG_VERSION) return undefined;
  return typeof number === "number" && number > CONFIG_VERSION
    ? `It has version ${number}, and this Barbless reads version ${CONFIG_VERSION}. Update Barbless.`
    : `It must be the number ${CONFIG_VERSION}, or be left out.`;
}
