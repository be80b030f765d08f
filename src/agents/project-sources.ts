import type { JsonObject } from "../event/event.js";

/**
 * A place in a repository from which an agent takes orders. It is looked for in each folder from the project's root
 * down to the working directory. Of two sources that hold a file, the first one listed has it.
 */
export interface ProjectSource {
  path: string;
  /**
   * - `json`, `toml`, `dotenv`: settings, judged by `keys`. A `json` source may be a folder of them.
   * - `documents`: a tree of Markdown files, whose frontmatter is judged by `keys`.
   * - `skills`: the same, but only each folder's `SKILL.md`.
   * - `instructions`: a Markdown file, or a tree of them, that only the model reads.
   * - `files`: a file, or a folder each of whose entries needs approval whole.
   * - `inert`: nothing in it is loaded.
   */
  kind: "json" | "toml" | "dotenv" | "documents" | "skills" | "instructions" | "files" | "inert";
  /** By dotted path, where `*` is any part of a name, and `#` an index. The first that fits holds. Any other key needs approval. */
  keys?: Readonly<Record<string, KeyRule>>;
  /** What to call one of its `files`, or a document whose text is not harmless. */
  noun?: string;
  /** Whether a file's text, or a document's below its frontmatter, can start nothing and permit nothing. */
  isHarmless?(text: string, path: string): boolean;
  /** What, in a skill's folder, makes the whole folder a plugin. */
  pluginMark?: string;
  /** Whether it is looked for above the project too. */
  upwards?: boolean;
}

export interface KeyRule {
  /** What the user is told that it is. `HOOK` and `SWITCH` have a meaning. */
  noun?: string;
  /** The values, as JSON, that need no approval. An agent may drop all settings over one of the wrong type. */
  harmless?: RegExp;
  /** Files and folders that its approval covers, beside the scripts that its commands name. */
  covers?(value: unknown, folder: string): string[];
}

/** A handler. It has the approval of the hook that Barbless reads there, and is never passed on to the agent. */
export const HOOK = "hook";
/** It would turn the user's own hooks off, so it is never passed on. */
export const SWITCH = "switch that turns your hooks off";
/** It lets the model act unasked. */
export const PERMISSION = "permission";
export const SERVER = "MCP server";
export const VARIABLE = "variable";
export const PLUGIN = "plugin";

/** Where the launcher hands an agent the project's skills as a plugin, this is its name. */
export const KEPT_PLUGIN = "project";

export const ANY: KeyRule = { harmless: /^/ };
export const TEXT: KeyRule = { harmless: /^"/ };
export const BOOLEAN: KeyRule = { harmless: /^(true|false)$/ };
export const TRUE: KeyRule = { harmless: /^true$/ };
export const COUNT: KeyRule = { harmless: /^[1-9]\d{0,8}$/ };

/** One rule for several keys, which spaces part. */
export function each(keys: string, rule: KeyRule): Record<string, KeyRule> {
  return Object.fromEntries(keys.split(/\s+/).map((key) => [key, rule]));
}

/** For `{"hooks": {EVENT: [{"matcher": …, "hooks": [HANDLER]}]}}`. */
export const HOOK_KEYS: Record<string, KeyRule> = {
  "hooks.*.#.hooks.#": { noun: HOOK },
  ...each("hooks.*.#.matcher hooks.*.#.description hooks.*.#.sequential", ANY),
};

/** What is left of one of the project's files when all that is neither harmless nor trusted is taken out. */
export interface KeptFile {
  source: ProjectSource;
  path: string;
  /** The folder in which the source was found. */
  folder: string;
  /** Its settings, or its frontmatter. */
  data: JsonObject;
  /** A document's text below its frontmatter. */
  text: string;
  /** Whether `path` is the folder of a trusted plugin. */
  isPlugin?: boolean;
}

/** One thing in a project that can start a program, or loosen a guard. */
export interface Part {
  noun: string;
  /** From the project's root. */
  file: string;
  /** Its keys in the file. None, if it is the whole file. */
  keys: (string | number)[];
  value: unknown;
  /** The folder in which its source was found. */
  folder: string;
  /** Changes when its content does. */
  digest: string;
  /** Whether its value must not be shown. */
  isSecret?: boolean;
  /** Why it can't be approved. */
  fault?: string;
}

/** `declined`: the user has seen it, and left it unapproved. Only a hook can be `jailed`. */
export type PartStatus = "new" | "changed" | "declined" | "jailed" | "trusted";

export interface JudgedPart extends Part {
  status: PartStatus;
}
