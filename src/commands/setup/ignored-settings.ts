// Settings that an agent drops whole, and with them Barbless's entry. test/real-agents/settings.test.ts tries each.
import * as z from "zod/mini";
import { toDotPath } from "zod/v4/core";
import { KNOWN_EVENTS } from "../../config/events.js";
import type { Agent } from "../../event/agent.js";

function groupsOf(otherTypes: string[], timeout: z.ZodMiniType): z.ZodMiniType {
  const handler = z.union([
    z.object({ type: z.literal("command"), command: z.string(), timeout: z.optional(timeout) }),
    z.object({ type: z.enum(otherTypes) }),
  ]);
  return z.optional(z.array(z.object({ hooks: z.optional(z.array(handler)) })));
}

const CodexGroups = groupsOf(["prompt", "agent", "mcp_tool"], z.int());

/** Grok's file is Barbless's own, and Gemini CLI skips a bad entry alone. */
const ACCEPTED: Partial<Record<Agent, z.ZodMiniType>> = {
  claude: z.object({ hooks: z.object({ PreToolUse: groupsOf(["http", "prompt", "agent", "mcp_tool"], z.number()) }) }),
  codex: z.strictObject({
    description: z.optional(z.unknown()),
    hooks: z.object(Object.fromEntries(KNOWN_EVENTS.codex.map((event) => [event, CodexGroups]))),
  }),
};

/** What keeps the agent from reading these settings, as far as is known. They must have hooks, and parse as JSONC. */
export function obstacleIn(agent: Agent, text: string): string | undefined {
  const json = text.replace(/^\ufeff/, "");
  if (json !== text && agent !== "claude") return "a byte-order mark";
  if (agent === "gemini") return undefined;
  let settings: unknown;
  try {
    settings = JSON.parse(json);
  } catch {
    return "comments";
  }
  const issue = ACCEPTED[agent]?.safeParse(settings).error?.issues[0];
  if (!issue) return undefined;
  return issue.code === "unrecognized_keys"
    ? `the key ${JSON.stringify(issue.keys[0])}`
    : `a faulty ${toDotPath(issue.path)}`;
}
