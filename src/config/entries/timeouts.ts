import type { Agent } from "../../event/agent.js";
import { DEFAULT_WASM_TIMEOUT_MS } from "../../event/limits.js";
import type { Environment } from "../../system/user-folders.js";
import { type Handler, isAsync } from "../hook.js";

/** A timer set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const BY_TYPE: Partial<Record<Handler["type"], number>> = {
  wasm: DEFAULT_WASM_TIMEOUT_MS,
  prompt: 30_000,
  agent: 60_000,
};

const USUAL: Record<Agent, number> = { claude: 600_000, grok: 5_000, codex: 600_000, gemini: 60_000 };

const BY_EVENT: Record<Agent, Map<string, number>> = {
  claude: table({ UserPromptSubmit: 30, PreModelSwitch: 30, PostModelSwitch: 30, MessageDisplay: 10, SessionEnd: 1.5 }),
  grok: table({ UserPromptSubmit: 30, Stop: 600, SubagentStop: 600, PostToolUse: 600, SessionEnd: 1.5 }),
  codex: table({ SessionEnd: 1, Interrupt: 1 }),
  gemini: table({}),
};

/** An agent that is closing waits no longer than this, whatever the hook asks for. */
const CEILINGS: Record<Agent, Map<string, number>> = {
  claude: table({ SessionEnd: 60 }),
  grok: table({ SessionEnd: 60 }),
  codex: table({ SessionEnd: 3, Interrupt: 3 }),
  gemini: table({}),
};

const SESSION_END_VARIABLES: Partial<Record<Agent, string>> = {
  claude: "CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS",
  grok: "GROK_SESSION_END_HOOKS_TIMEOUT_MS",
};

/** A hook's time in milliseconds. `declared` is in its agent's unit: milliseconds for Gemini CLI, else seconds. */
export function timeoutOf(
  declared: number | undefined,
  { dialect, event, handler }: { dialect: Agent; event: string; handler: Handler },
  env: Environment,
): number {
  // Nobody waits for an async hook, so the short times of some events don't bind it.
  const waited = !isAsync(handler);
  const ceiling = (waited && CEILINGS[dialect].get(event)) || LONGEST_TIMER_MS;
  if (declared !== undefined) return Math.min(Math.ceil(declared * (dialect === "gemini" ? 1 : 1000)), ceiling);
  if (!waited) return USUAL.claude;

  const variable = event === "SessionEnd" ? SESSION_END_VARIABLES[dialect] : undefined;
  const set = Number(variable && env[variable]);
  return BY_TYPE[handler.type] ?? (set > 0 ? Math.min(set, ceiling) : (BY_EVENT[dialect].get(event) ?? USUAL[dialect]));
}

function table(seconds: Record<string, number>): Map<string, number> {
  return new Map(Object.entries(seconds).map(([event, value]) => [event, value * 1000]));
}
