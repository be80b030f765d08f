import { statSync } from "node:fs";
import type { Agent } from "../../event/agent.js";
import type { ToolAction } from "../../event/event.js";
import { MAX_EVENT_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { parseObject } from "../../system/json.js";
import { readText } from "../../system/read-file.js";
import { readEvent } from "../inspection/explain.js";

export const KINDS = ["command", "path", "url", "prompt", "event"] as const;
export type Kind = (typeof KINDS)[number];

/** The events that stand for what the user typed, each with a title. */
export async function eventsFor(
  text: string,
  { as: kind = kindOf(text), agent }: { as?: Kind; agent?: Agent },
  home: string,
): Promise<{ subject: string; payload: unknown }[]> {
  const session = { agent, id: "explain" };
  const calling = (subject: string, tool: ToolAction) => ({ subject, payload: { kind: "preToolUse", tool, session } });
  switch (kind) {
    case "command":
      return [calling(text, { kind: "shell", command: text })];
    case "url":
      return [calling(`Fetching ${text}`, { kind: "fetch", url: text })];
    case "prompt":
      return [{ subject: text, payload: { kind: "userPromptSubmit", prompt: text, session } }];
    case "event":
      return [{ subject: "The event", payload: parseObject(text) ? Buffer.from(text) : await readEvent(text) }];
    case "path": {
      const path = text.replace(/^~(?=\/|$)/, () => home);
      return [
        calling(`Reading ${text}`, { kind: "read", path }),
        calling(`Writing ${text}`, { kind: "edit", changes: [{ kind: "create", path, newText: "" }] }),
      ];
    }
  }
}

function kindOf(text: string): Kind {
  if (text === "-" || parseObject(text)) return "event";
  if (/^https?:\/\/\S+$/.test(text)) return "url";
  const stats = attempt(() => statSync(text));
  const content =
    stats?.isFile() && text.endsWith(".json") ? attempt(() => readText(text, MAX_EVENT_BYTES)) : undefined;
  const fields = parseObject(content ?? "") ?? {};
  if (fields.hook_event_name ?? fields.hookEventName ?? (fields.kind && (fields.tool ?? fields.prompt))) return "event";
  return stats?.isFile() || /^[\w~@+-]*[./][^\s;|&<>$`]*$/.test(text) ? "path" : "command";
}
