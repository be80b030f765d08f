import { lstatSync, opendirSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt, causeOf, codeOf, InputError, messageOf } from "../../system/errors.js";
import type { FileStamps } from "../../system/file-stamps.js";
import { isObject, parseObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import { isUndecodable } from "../../system/project.js";
import { readText } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";
import type { Problem, Source } from "../hook.js";
import {
  MAX_FOLDER_ENTRIES,
  MAX_PROJECT_CONFIG_BYTES,
  MAX_PROJECT_PATHS,
  MAX_PROJECT_TOML_BYTES,
  MAX_PROJECT_YAML_TOKENS,
} from "../limits.js";
import { dialectOf } from "../sources.js";
import { type ConfigFile, type Format, ParseFailure, requireUtf8 } from "./config-file.js";
import { readFrontmatter } from "./frontmatter.js";
import { parseLenientJson, parseToml } from "./parse.js";

const LANGUAGES: Record<Format, string> = { json: "JSON", toml: "TOML", frontmatter: "YAML" };

const ALLOWANCES = {
  paths: { limit: MAX_PROJECT_PATHS, words: `${MAX_PROJECT_PATHS} config files, sub-agents and skills` },
  config: { limit: MAX_PROJECT_CONFIG_BYTES, words: `${MAX_PROJECT_CONFIG_BYTES / MIB} MiB of config files` },
  toml: { limit: MAX_PROJECT_TOML_BYTES, words: `${MAX_PROJECT_TOML_BYTES / 1024} KiB of TOML` },
  yaml: { limit: MAX_PROJECT_YAML_TOKENS, words: `${MAX_PROJECT_YAML_TOKENS} YAML tokens of hooks in frontmatter` },
};

export type Reader = Pick<ConfigReader, "config" | "text" | "list" | "failed" | "report">;

/** Reads the user's files or, given `project`, that project's: no link may lead out of it, and its work is bounded. */
export class ConfigReader {
  readonly problems: Problem[] = [];
  readonly #stamps: FileStamps;
  readonly #project?: string;
  readonly #spent = { paths: 0, config: 0, toml: 0, yaml: 0 };
  readonly #broken = new Set<string>();
  #exhausted = false;

  constructor(stamps: FileStamps, project?: string) {
    this.#stamps = stamps;
    this.#project = project;
  }

  /** `undefined` if the file is absent, has a problem, or is TOML or frontmatter that doesn't mention hooks. */
  async config(file: string, source: Source, format: Format): Promise<ConfigFile | undefined> {
    const text = format === "frontmatter" ? this.#attempt(file, () => readFrontmatter(file)) : this.text(file);
    if (text === undefined || (format === "toml" && !text.includes("hooks"))) return undefined;
    if (!this.#afford(format === "toml" ? "toml" : "config", text.length, file)) return undefined;
    try {
      if (format === "frontmatter" && this.#project !== undefined) {
        const { countTokens } = await import("./parse-yaml.js");
        if (!this.#afford("yaml", countTokens(text), file)) return undefined;
      }
      const data = await parse(text, format);
      if (!isObject(data)) return this.report(file, 'It must hold an object, such as {"hooks": {}}.');
      const owner = this.#project === undefined ? "user" : "project";
      return { source, owner, file, folder: dirname(file), dialect: dialectOf(source), format, data, text };
    } catch (error) {
      const cause = error instanceof RangeError ? "it is nested too deeply" : plainLine(messageOf(error), 200);
      const { message, line } = error instanceof ParseFailure ? error : new ParseFailure(cause);
      const sentence = `It is not valid ${LANGUAGES[format]} (${message}), so none of its hooks run. Correct it.`;
      return this.report(file, sentence, line === undefined ? undefined : `line ${line}`);
    }
  }

  text(file: string): string | undefined {
    return this.#attempt(file, () => requireUtf8(readText(file, MAX_CONFIG_BYTES)));
  }

  /** The paths in a folder, sorted, without hidden names. */
  list(folder: string): string[] {
    return this.#attempt(folder, () => this.#names(folder).map((name) => join(folder, name))) ?? [];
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
    this.#broken.add(file);
    this.problems.push({ file, place, message });
  }

  #names(folder: string): string[] {
    if (!statSync(folder).isDirectory()) return [];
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
    return names.filter((name) => !name.startsWith(".")).sort();
  }

  #attempt<T>(path: string, read: () => T): T | undefined {
    if (!this.#afford("paths", 1, path)) return undefined;
    this.#stamps.watch(path);
    try {
      if (!statSync(path, { throwIfNoEntry: false })) return undefined;
      if (this.#project !== undefined && !isInside(this.#project, realpathSync.native(path))) {
        const why = isInside(this.#project, path)
          ? "A link leads out of the project"
          : "It is the repository's, by its place or by a link, but lies outside the project";
        return this.report(path, `${why}, so it is not read. Put a copy in the project.`);
      }
      return read();
    } catch (error) {
      if (codeOf(error) === "ENOTDIR") return undefined;
      if (error instanceof InputError) return this.report(path, error.message.replace(path, "It"));
      return this.report(path, `It can't be read (${causeOf(error)}). Check its permissions and links.`);
    }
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

function isAbsent(path: string): boolean {
  return attempt(() => !lstatSync(path, { throwIfNoEntry: false })) === true && !isUndecodable(path);
}
