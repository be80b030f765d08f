import type { Wishes } from "./entries/plan.js";
import type { Inspection } from "./inspect.js";

export const TYPED_EVENTS: readonly string[] = [
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "UserPromptSubmit", "Stop"],
  ...["SubagentStart", "SubagentStop", "SessionStart", "SessionEnd", "Notification", "PreCompact"],
];

/** What a hook asks for. A typed one that names no events gets them all, since it tells them apart itself. */
export function wishesOf({ manifest, kind }: Inspection): Wishes {
  const { events = {}, grants = {}, timeout, limits } = manifest ?? {};
  const all = kind === "typed" && Object.keys(events).length === 0;
  return {
    events: all ? Object.fromEntries(TYPED_EVENTS.map((event) => [event, "*"])) : events,
    grants,
    timeout,
    limits,
  };
}
