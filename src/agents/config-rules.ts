import type { JsonObject } from "../event/event.js";

/** Where an agent keeps hooks, and how it reads them. Events have their common names here. */
export interface ConfigRules {
  /** Its folder in the user's home. `agentHome` gives the one in force. */
  homeFolder: string;
  /** The variable that moves that folder, and the way from the variable's value to it. */
  homeVariable: { name: string; suffix: string } | undefined;
  projectFolder: string;
  /** The variable in which it tells a hook the project's folder. */
  projectVariable: string | undefined;
  /** Whether that is the repository's root, and only its events name the folder that it was started in. */
  namesRoot: boolean;
  /** Whether it reads a project's config by itself, when it is started at or below the level that holds it. */
  readsInProject(file: ProjectFile): boolean;
  /** What it reads in its home folder, in a project's and in a plugin's, each in its order. */
  files: Record<"user" | "project" | "plugin", readonly HookFiles[]>;
  /** What shows that a file which the user names is this agent's: its folder, or failing that its extension. */
  namedFiles: { folder: string | undefined; extension: string | undefined };
  /** Whether its JSON may hold comments and trailing commas. */
  takesComments: boolean;
  /** Whether its config may give an event by the common name. */
  takesCommonEventNames: boolean;

  /** Present if a handler may stand directly in an event's list, with a matcher of its own. */
  readEntry: ((entry: JsonObject, at: EntrySite) => { matcher: unknown; handler: JsonObject }) | undefined;
  handlerTypes: readonly ("wasm" | "command" | "http" | "prompt" | "agent")[];
  /** Fields of a handler that hold under Barbless, but not when the agent runs the hook itself. */
  ignoredFields: readonly string[];
  timeouts: Timeouts;
  matchers: Matchers;
  /** Whether it runs a group's hooks after those before them, not beside them. */
  runsInOrder(group: JsonObject): boolean;

  /** What it calls the hook at a position, if it has names of its own. */
  nativeName(position: Position, inProject: boolean): string | undefined;
  /** A file in its home folder that lists the native names of hooks that are off. */
  disabledList: string | undefined;
  /** The setting in `data`, from `file`, that turns a hook off. `later` is the next of its files in the same project. */
  switchIn(data: JsonObject, hook: SwitchedHook, later: JsonObject | undefined, file?: string): string | undefined;
  /** The keys beside `hooks` that `switchIn` reads. */
  switchKeys: readonly string[];
  /** The keys of the user's settings that limit where its http hooks post, and which variables they send. */
  httpPolicy: { urls: string; variables: string } | undefined;
}

/** `readEntry` gives the matcher and the handler in the common spelling. */
export interface EntrySite {
  /** The event's key, as it is written. */
  key: string;
  /** That of the config. */
  folder: string;
  inProject: boolean;
}

export interface HookFiles {
  path: string;
  /**
   * - `json`, `toml`: one config.
   * - `json-folder`: a folder of JSON configs.
   * - `path-list`: a text file, each line the absolute path of a JSON config or of a folder of them.
   * - `subagents`, `commands`: a tree of Markdown files with hooks in their frontmatter.
   * - `skills`: a folder of folders, each with such a `SKILL.md`.
   */
  kind: "json" | "toml" | "json-folder" | "path-list" | "subagents" | "commands" | "skills";
}

export interface ProjectFile {
  name: string;
  /** Whether its level is the project's root, and whether it is the folder that the agent was started in. */
  atRoot: boolean;
  atStart: boolean;
  /** Whether it is a sub-agent or a skill. */
  isScoped: boolean;
}

export interface Timeouts {
  /** Of a handler's `timeout`. */
  unit: "seconds" | "milliseconds";
  usualMs: number;
  /** Events with a time of their own. `variable` replaces `ms`, and no hook gets more than `maxMs`. */
  byEvent: ReadonlyMap<string, { ms: number; maxMs?: number; variable?: string }>;
}

export interface Matchers {
  /** Whether spaces around a matcher are dropped. */
  trims: boolean;
  /** The names in a matcher that it compares whole, or `undefined` for one that it takes for a regex. */
  namesIn(matcher: string, event: string): string[] | undefined;
  regexFlavor: "javascript" | "rust";
  /** Tools that a matcher may name, beside those in the protocol's `tools` and `aliases`. */
  moreTools: readonly string[];
}

/** Where a handler stands. `event` is in snake case, and `group` and `index` count from 0. */
export interface Position {
  file: string | undefined;
  event: string;
  group: number;
  index: number;
}

export interface SwitchedHook {
  name: string;
  command: string | undefined;
  position: Position;
}

/** `namesIn` for an agent whose lists are words between bars. */
export function namesBetweenBars(matcher: string): string[] | undefined {
  return /^[\w|]+$/.test(matcher) ? matcher.split("|") : undefined;
}

/** `switchIn` for an agent that has this one switch. */
export function disableAllHooks(data: JsonObject): string | undefined {
  return data.disableAllHooks === true ? '"disableAllHooks"' : undefined;
}

/** What holds for an agent unless its profile says otherwise. */
export const USUAL_CONFIG = {
  namesRoot: false,
  takesComments: false,
  takesCommonEventNames: true,
  readEntry: undefined,
  ignoredFields: [],
  runsInOrder: () => false,
  nativeName: () => undefined,
  disabledList: undefined,
  httpPolicy: undefined,
} satisfies Partial<ConfigRules>;
