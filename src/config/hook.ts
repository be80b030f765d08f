import type { Agent } from "../event/agent.js";
import type { AllowedGrants, Grants } from "../event/grants.js";

/** Whose config files are read. */
export type Source = "barbless" | Agent;

export interface WasmHandler {
  type: "wasm";
  /** The absolute path of a `.wasm` file, or of a source to build; or `barbless:NAME`, for a ready-made hook. */
  module: string;
  /** In the user's config these grant. In a project's they only ask. */
  grants: Grants;
  limits: { fuel?: number; memoryMb?: number };
  config?: unknown;
  sha256?: string;
  /** For a guest that speaks the classic contract: its arguments, and variables of its own. */
  args?: string[];
  env?: Record<string, string>;
  /** Where `barbless add` got the module, and the key that signed it. */
  from?: string;
  signer?: string;
}

export interface CommandHandler {
  type: "command";
  command: string;
  /** Present, even if empty: spawn `command` directly, with no shell. */
  args?: string[];
  env?: Record<string, string>;
  shell?: "bash" | "powershell";
  async?: boolean;
  /** The powers that the hook asks for when it runs jailed or as Wasm. */
  grants: Grants;
}

export interface HttpHandler {
  type: "http";
  url: string;
  headers?: Record<string, string>;
  allowedEnvVars?: string[];
  env?: Record<string, string>;
}

export interface ModelHandler {
  type: "prompt" | "agent";
  prompt: string;
  model?: string;
  continueOnBlock?: boolean;
}

/** A handler that is listed but never run, such as `mcp_tool`. */
export interface UnsupportedHandler {
  type: "unsupported";
  declaredType: string;
  why: string;
}

export type Handler = WasmHandler | CommandHandler | HttpHandler | ModelHandler | UnsupportedHandler;

/** Who a config belongs to, by rank. Hooks run in this order, and no setting reaches an earlier owner's hooks. */
const OWNERS = ["organisation", "user", "project"] as const;

export interface Origin {
  source: Source;
  owner: (typeof OWNERS)[number];
  /** The config file; absent for a config given as an object. */
  file?: string;
  /** Where in it, such as `hooks.PreToolUse[0].hooks[1]`. */
  place: string;
  /** The folder that relative paths start from. */
  folder: string;
  pluginRoot?: string;
  /** The folder below the project's root whose config this is. Its hooks take it for the project's folder. */
  level?: string;
}

/** A sub-agent or a skill whose frontmatter declares a hook. */
export interface Scope {
  kind: "subagent" | "skill";
  name: string;
}

/** One handler of one config, with its agent's defaults filled in. */
export interface Hook<H extends Handler = Handler> {
  /** What the user is shown. */
  name: string;
  /** Comparable with `Received.name`. */
  event: string;
  /** The event as its config spells it, where that chooses the form of the payload. */
  eventKey?: string;
  matcher?: string;
  /** A permission rule, such as `Bash(git *)`, that the tool call must fit. */
  condition?: string;
  handler: H;
  /** The agent whose rules the hook was written for. */
  dialect: Agent;
  origin: Origin;
  timeoutMs: number;
  onFailure: "continue" | "block";
  /** Its agent would run it after the hooks before it, not beside them. */
  sequential?: boolean;
  once?: boolean;
  /** It has `"enabled": false`. */
  isOff?: boolean;
  /** Its verdict is logged, and has no effect. */
  observes?: boolean;
  /** In place of `nodeScriptsAsWasm`, for one of the user's Node scripts. */
  asWasm?: boolean;
  statusMessage?: string;
  scope?: Scope;
  /** Another name that opens its scope: a skill's folder, where the frontmatter names it otherwise. */
  invokedAs?: string;
  /** What its agent calls it, where that agent has names of its own for hooks. */
  nativeName?: string;
  /** The same for hooks that do the same thing, wherever they are declared. Of those, an event runs one. */
  identity?: string;
  /** Its agent would not run it as it is written or saved, so it is never left to the agent. */
  missedByAgent?: boolean;
  /** It comes from the last good version of a file that can't be read now. */
  isLastGood?: boolean;
}

/** Stands for a hook that a mistake keeps from running. It is selected as that hook would be, and says so. */
export interface Reminder extends Hook<UnsupportedHandler> {
  text: string;
}

/** A hook that is listed, but that no event selects. */
export interface InactiveHook {
  hook: Hook;
  why: string;
}

/** What only the user's own config can set. */
export interface Settings {
  /** Whether an untrusted project's Wasm hooks run. */
  runUntrustedWasm: boolean;
  /** Whether every project's unapproved commands run in the jail, with no grants. */
  jailAllProjects: boolean;
  /** Whether the user's own Node scripts run as Wasm. */
  nodeScriptsAsWasm: boolean;
  /** Hosts that http hooks and `net` may reach although their addresses are private. */
  allowedPrivateHosts: string[];
  /** Whether the log holds the events themselves. */
  logEvents: boolean;
}

/** What only an organisation's config can set. They hold for all hooks but its own. */
export interface Restrictions {
  allowedSigners?: string[];
  allowedGrants?: AllowedGrants;
  /** Whether handlers other than `wasm` run. */
  allowClassicHooks: boolean;
}

/** A mistake in a config. */
export interface Problem {
  file?: string;
  place?: string;
  /** What is wrong, then the cure. */
  message: string;
}

export function rankOf({ owner }: Pick<Origin, "owner">): number {
  return OWNERS.indexOf(owner);
}

export function describeProblem({ file, place, message }: Problem): string {
  return `${[file ?? "the config", place].filter(Boolean).join(", ")}: ${message}`;
}

/** Whether nobody waits for the handler, so that it gives no verdict. */
export function isAsync(handler: Handler): boolean {
  return handler.type === "command" && Boolean(handler.async);
}
