import type { Source } from "../../config/hook.js";
import type { Agent } from "../../event/agent.js";
import type { JsonObject } from "../../event/event.js";
import { packageFile } from "../../system/package-files.js";
import { eventsToHear } from "./agents.js";

/** One handler for each event. */
export type Entries = ReadonlyMap<string, JsonObject>;

export interface EntryOptions {
  /** Other agents whose hooks should run too. */
  sources?: readonly Source[];
  /** The hooks that are known now, which may need a longer timeout or a rare event. */
  hooks?: readonly { event: string; timeoutMs: number }[];
}

/** The longest that Barbless gives a hook by default, and the time that it may need around the hooks. */
const HOOK_SECONDS = 600;
const MARGIN_SECONDS = 60;
/** The most that these agents accept while they shut down. */
const CEILING_SECONDS: Partial<Record<Agent, Record<string, number>>> = {
  claude: { SessionEnd: 60 },
  grok: { SessionEnd: 60 },
  codex: { SessionEnd: 3, Interrupt: 3 },
};

/** The handlers that make an agent call Barbless. */
export function entriesFor(agent: Agent, { sources = [], hooks = [] }: EntryOptions = {}): Entries {
  const command = clientCommand(agent, sources);
  const wanted = eventsToHear(
    agent,
    hooks.map(({ event }) => event),
  );
  const seconds = Math.max(HOOK_SECONDS, ...hooks.map(({ timeoutMs }) => Math.ceil(timeoutMs / 1000))) + MARGIN_SECONDS;
  return new Map(
    wanted.map((event) => {
      const timeout = CEILING_SECONDS[agent]?.[event] ?? seconds;
      const own = agent === "gemini" ? { name: "barbless", timeout: timeout * 1000 } : { timeout };
      return [event, { type: "command", command, ...own }];
    }),
  );
}

export function isEntry(handler: unknown): boolean {
  const command = (handler as JsonObject | null)?.command;
  return typeof command === "string" && /\/barbless-client'? .*--agent /s.test(command);
}

/** An answer that blocks nothing. The shell's own exit code, 127, would be a deny to Gemini CLI. */
const GONE = {
  systemMessage: "Barbless is missing, so its hooks did not run. Reinstall it, or remove its hook entries.",
};

/** `exec` spares the agent's shell a process. Both programs are named in full, so that PATH chooses nothing. */
function clientCommand(agent: Agent, sources: readonly Source[]): string {
  const client = packageFile("bin/barbless-client");
  const words = [client, "--node", process.execPath, "--agent", agent];
  if (sources.length > 0) words.push("--sources", sources.join(","));
  return `test -x ${quoted(client)} && exec ${words.map(quoted).join(" ")}; echo ${quoted(JSON.stringify(GONE))}`;
}

/** Agents expand `$NAME` by themselves, even inside quotes, so a dollar sign is parted from what follows it. */
function quoted(word: string): string {
  return /^[\w@+,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`).replaceAll("$", () => "$''")}'`;
}
