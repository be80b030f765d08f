import type { Agent } from "../event/agent.js";
import type { JsonObject } from "../event/event.js";
import type { Environment } from "../system/user-folders.js";
import type { JudgedPart, KeptFile, ProjectSource } from "./project-sources.js";

/** The launcher sets this to the agent that it starts. */
export const EXEC_VARIABLE = "BARBLESS_EXEC";

/** Barbless answers an event of such a session with this message, so that `doctor` knows that it has arrived. */
export const PROBE = { sessionPrefix: "barbless-doctor-", answer: "Barbless: the doctor's event has arrived." };

export interface SetupRules {
  installation: Installation;
  companion?: Companion;
  /** Events that fire for each piece of streamed text or each model call, or change what it does by having a hook. */
  onDemandEvents: readonly string[];
  /** What the user must know or do before it calls Barbless. */
  advice: readonly string[];
  /** What keeps it from running the installed entries here, although they are sound. */
  switchesOff(situation: Situation): HooksOff[];

  /** The hooks that it runs by itself, without Barbless and without a sandbox. This is asked on each event. */
  nativeHooks(user: AgentUser, project: string | undefined): NativeHooks;
  /** Whether it is what called the entry in another agent's settings. `payload` is slow, so ask for it last. */
  isCallingThrough(entry: Agent, env: Environment, payload: () => JsonObject): boolean;
  /** Whether a project's hooks always wait until the user trusts the project in it. */
  waitsForTrust: boolean;
  /** Whether it keeps a hook's approval or its switch by the hook's place in its file. */
  knowsHooksByPlace?: boolean;
  /** What `barbless trust --import` reads, or `null` to import nothing from it. */
  trustFile: TrustFile | null;

  launch: Launch;
}

/** One user's setup of one agent. */
export interface AgentUser {
  env: Environment;
  home: string;
  /** The folder of the user's own settings for the agent. */
  folder: string;
  /** Whether the launcher started it. */
  isLaunched: boolean;
}

/** How an agent is to call Barbless. */
export interface Client {
  /** The client's path and its arguments. */
  command: readonly [string, ...string[]];
  /** As the agent spells them. */
  events: readonly string[];
  timeoutSeconds: number;
}

/** The file through which an agent calls Barbless, be it a list of hooks or a plugin. A missing file's text is "". */
export interface Installation {
  /** Within the agent's folder. */
  file: string;
  /** Why an edit would lose some of the text. The other functions get only a text with no such fault. */
  faultIn(text: string): string | undefined;
  /** The text with this client in place of any other. */
  add(text: string, client: Client): string;
  remove(text: string): string;
  /** Whether what `remove` left is a file of Barbless's own, with nothing in it to keep. */
  isLeftover(text: string): boolean;
  /** The events that the text hands to Barbless, as the agent spells them. */
  eventsIn(text: string): string[];
  /** Each of Barbless's entries, repeated ones too. */
  placedIn(text: string): PlacedEntry[];
  /** What makes the agent ignore the whole file, as far as is known. The text hands events to Barbless. */
  obstacleIn(text: string): string | undefined;
  turnsHooksOff(text: string): boolean;
}

/** A folder of Barbless's own, within the agent's, that repeats the installed entries. */
export interface Companion {
  folder: string;
  /** Its files by their paths, for the text of the installation's file. */
  filesFor(installed: string): Record<string, string>;
}

export interface PlacedEntry {
  /** As the agent spells it. */
  event: string;
  /** The line that a shell would run to hand the event over. */
  command: string;
  handler: JsonObject;
  matcher?: unknown;
  /** Its group's place in the event's list, and its own in the group. */
  group: number;
  index: number;
}

/** How an agent would start in some folder, by its plain name. */
export interface Situation {
  user: AgentUser;
  /** A real path. */
  cwd: string;
  /** The installation's file, and what is in it. */
  file: string;
  entries: readonly PlacedEntry[];
  /** Whether the launcher keeps some of the project from it. */
  isHeld: boolean;
}

export interface HooksOff {
  problem: string;
  cure: string;
  /** Whether the other hooks in its settings are surely off too. */
  stopsAll?: boolean;
  /** Present if it stops only the entries for these, as the agent spells them. */
  events?: readonly string[];
}

export interface NativeHooks {
  /** Whose configs it reads. */
  sources: readonly Agent[];
  /** Further agents, of whose configs it reads only a project's. */
  alsoInProject?: readonly Agent[];
  /** Whether it runs the project's part of them too. A question that people answer in order to work at all is no bar. */
  includesProject: boolean;
  /** Whether it now runs none of them, not even the user's, and so leaves all to Barbless. */
  isOff?: boolean;
}

export interface TrustFile {
  path(user: AgentUser): string;
  /** It throws if the agent would take nothing from the text. */
  parse(text: string, user: AgentUser): TrustDecisions;
}

export interface TrustDecisions {
  /** The folders that the file decides on, as it spells them. */
  folders: string[];
  /** For a project's real path: whether the user has trusted or refused it, if either. */
  decisionOn(project: string): boolean | undefined;
}

/** How the launcher starts an agent, so that nothing of a project's runs unapproved. */
export interface Launch {
  /** All that it takes from a repository. */
  sources: readonly ProjectSource[];
  /** Other commands that start it. No plain argument of theirs names a folder. */
  otherCommands?: readonly string[];
  /** Flags whose value is the folder that it works in. */
  folderFlags: readonly string[];
  /** Present if a plain argument can name that folder too. */
  folderAmong?(args: readonly string[]): string | undefined;
  /** False for what only manages it, such as `--version` or `mcp add`. Nothing is then asked or told. */
  isSession(args: readonly string[]): boolean;
  /** Whether it works on one prompt and ends, and so shows no hook's message. */
  isHeadless(args: readonly string[]): boolean;
  /** Whether Barbless hears nothing from it unless it is installed. */
  needsInstall: boolean;
  /** Present if `start` can't keep the project from it at no cost. It is asked only if something is held back. */
  obstacle?(start: Start): Obstacle | undefined;
  /** It throws an `InputError` if the arguments leave no safe way. */
  start(start: Start): Started;
  /** Whether it writes such a part itself, when the user answers one of its questions. */
  isUsersAnswer?(part: JudgedPart): boolean;
  /** Instructions that it would load on reading a file, and doesn't as it was started. */
  lateSources?: readonly ProjectSource[];
  /** Instructions that it would load at its start, and doesn't while its own hooks are off. */
  openingSources?: readonly ProjectSource[];
}

export interface Start {
  user: AgentUser;
  args: readonly string[];
  isSession: boolean;
  /** A real path. */
  cwd: string;
  project?: string;
  client: Client;
  /** The text of the installation's file. */
  installed: string;
  parts: readonly JudgedPart[];
  /** Those of the parts that the agent must not load: all but the trusted ones. */
  held: readonly JudgedPart[];
  /** In the order of the sources, and for each from the outermost folder in. */
  kept: readonly KeptFile[];
  /** Puts these files, by their relative paths, in a private folder that lasts. Returns that folder. */
  store(files: Readonly<Record<string, string>>): string;
}

export interface Started {
  args: readonly string[];
  variables?: Readonly<Record<string, string>>;
  /** What the user must know of this start. */
  notes?: readonly string[];
}

/** Without a terminal, the launcher refuses to go past one. */
export interface Obstacle {
  why: string;
  /** What it takes to start without trusting the project. */
  cost: string;
  /** Does that, if it is a lasting change. The user has agreed. */
  remove?(): void;
}
