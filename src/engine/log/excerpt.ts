import { type Event, toolOf } from "../../event/event.js";
import { attempt } from "../../system/errors.js";

export const MAX_EXCERPT: number = 500;
/** More is redacted than is kept, so that the cut leaves no half of a secret. */
export const MAX_REDACTED: number = 4 * MAX_EXCERPT;

/** What a call that has yet to run would do. It never holds a file's content or a prompt. */
export function excerptOf(event: Event): string | undefined {
  const tool = event.kind.startsWith("post") ? undefined : toolOf(event);
  if (!tool) return undefined;
  switch (tool.kind) {
    case "shell":
      return tool.command;
    case "edit":
      return tool.changes
        .map(({ kind, path, movedTo }) => `${kind} ${path}${movedTo ? ` to ${movedTo}` : ""}`)
        .join(", ");
    case "read":
      return tool.path;
    case "fetch":
      return tool.url;
    case "subagent":
      return tool.agentType ?? "a sub-agent";
    default:
      return attempt(() => JSON.stringify(tool.input));
  }
}

/** Whether the excerpt is all of the call. A reason may then quote the call as far as the excerpt does. */
export function isWhole(event: Event, excerpt: string | undefined): boolean {
  return excerpt !== undefined && excerpt.length <= MAX_EXCERPT && !/^(edit|subagent)$/.test(toolOf(event)?.kind ?? "");
}
