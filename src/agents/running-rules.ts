import { inQuotes } from "../../patterns/shell/escapes.js";
import type { ToolAction } from "../event/event.js";
import type { Environment } from "../system/user-folders.js";

/** What a hook that was written for an agent expects when it runs. */
export interface RunningRules {
  /** What a hook is told through its environment, by the variable's name. None of it may be a secret. */
  variables: Readonly<Record<string, Folder | ((run: HookRun) => string)>>;
  /** Further variables that the agent may set, and that Barbless only passes on. */
  passedVariables: readonly RegExp[];
  /** Variables that name a file through which a hook steers the agent. A jailed hook doesn't get them. */
  steeringVariables: readonly string[];
  /** Whether these variables show that the agent started a process, as for its shell tool. */
  hasStarted(env: Environment, hasTerminal: boolean): boolean;
  command: CommandRules;
  /** For hooks that the agent runs one after another, before a tool call. */
  chain: { endsAtDeny: boolean; passesRewritesOn: boolean };
  http: HttpRules;
  /** Whose models the agent's own config means, if Barbless can ask them. */
  modelMaker: ModelMaker | undefined;
  /** How the agent behaves as a caller, from one event to the next. */
  session: SessionRules;
  /** Which of the tool calls in the cases of `barbless test` the agent can make. */
  testedTools: readonly ToolAction["kind"][];
}

export type Folder = "project" | "cwd" | "pluginRoot" | "pluginData";

export interface HookRun {
  /** In the common spelling. */
  eventName: string;
  hookName: string;
  sessionId: string;
}

export interface CommandRules {
  /** The program and the arguments that come before a command line. */
  shell: readonly [string, ...string[]];
  /**
   * Some agents paste variables into the line, where a folder's name could become code. Barbless leaves them to the
   * shell, and this sets the quotes so that the same lines work. Of a line that `isReviewed`, it must not make a path
   * of anything that the review took for plain text.
   */
  requote(line: string, isReviewed: boolean): string;
  /** Whether the agent's variables are safe in a line without quotes. */
  quotesVariables: boolean;
  /** Whether a command is a path from its config's folder, to be started with no shell. */
  isPathFromConfig(command: string, hasArgs: boolean): boolean;
  /** Why the agent would not run a line, and the cure. */
  refusal(line: string, env: Environment): string | undefined;
  /** Whether a hook starts in the project's root, wherever the agent has gone. */
  startsInProject: boolean;
  /** Whether a hook gets this one of the caller's variables. */
  inherits(variable: string): boolean;
}

export interface HttpRules {
  /** Whether `$NAME` and `${NAME:-default}` are filled in a URL. */
  expandsUrl: boolean;
  /** Whether plain http may reach only this machine. */
  needsHttps: boolean;
  /** Whether a 2xx answer that is no JSON object passes. If not, it is a failure. */
  ignoresPlainText: boolean;
  /** Whether a deny or an ask before a tool call counts whatever the status. */
  objectsOnAnyStatus: boolean;
}

export interface ModelMaker {
  /** `NAME:` before a model chooses this maker. In capitals it begins `_API_KEY`, `_BASE_URL` and `_CUSTOM_HEADERS`. */
  name: string;
  api: "anthropic" | "openai";
  url: string;
  /** Fits the names of its models. */
  models: RegExp;
  /** The id for a name or an alias. With none, that of a small, fast model. */
  modelFor(named: string | undefined, env: Environment): string;
  /** What shows that the model is meant to be asked in a cloud, and not at its maker's. */
  cloudOf(model: string, env: Environment): string | undefined;
}

export interface SessionRules {
  /** Events whose context the agent drops although others deliver it. That context waits for a later event. */
  dropsContextOn: readonly string[];
  /** Whether the model gets only the start of a deny's reason, so that nothing can be sent along with it. */
  cutsReasons?: boolean;
  /** How an event shows that a sub-agent sent it: by its fields, also by a session with its id, or not at all. */
  subagents: "named" | "ownSession" | "unnamed";
  /** Whether the work that a Stop hook asks for is announced as a prompt, which then starts no new turn. */
  promptsAfterStop: boolean;
  /** Whether, in this environment, it shows no hook's message, but prints the stderr of a SessionEnd hook that fails. */
  printsOnlyAtEnd?(env: Environment): boolean;
}

/** What holds for an agent unless its profile says otherwise. */
export const USUAL_RUNNING = {
  passedVariables: [],
  steeringVariables: [],
  chain: { endsAtDeny: false, passesRewritesOn: false },
  http: { expandsUrl: false, needsHttps: false, ignoresPlainText: false, objectsOnAnyStatus: false },
  session: { dropsContextOn: [], subagents: "named", promptsAfterStop: false },
  testedTools: ["shell", "edit", "read", "fetch", "mcp"],
} satisfies Partial<RunningRules>;

/** The line, run in another folder. */
export function inFolder(folder: string, line: string): string {
  return `cd ${inQuotes(folder.startsWith("/") ? folder : `./${folder}`)} || exit; ${line}`;
}

/** In a command line: an escape, a quoted text, or a variable outside quotes. */
export const LINE_PIECE: RegExp = /\\.|"(?:\\.|[^"\\])*"|'[^']*'|\$\{\w+\}|\$\w+/gs;
