import type { Inspection } from "./inspect.js";
import { type Manifest, withoutMatchers } from "./manifest.js";

/** What a hook asks of a config. */
export type Requested = Pick<Manifest, "events" | "grants" | "timeout" | "limits">;

export const TYPED_EVENTS: readonly string[] = [
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "UserPromptSubmit", "Stop"],
  ...["SubagentStart", "SubagentStop", "SessionStart", "SessionEnd", "Notification", "PreCompact"],
];

/** A typed hook that names no events gets them all, since it tells them apart itself. */
export function requestedBy({ manifest, kind }: Pick<Inspection, "manifest" | "kind">): Requested {
  const { events = {}, grants = {}, timeout, limits } = manifest ?? {};
  const all = kind === "typed" && Object.keys(events).length === 0;
  return { events: all ? withoutMatchers(TYPED_EVENTS) : events, grants, timeout, limits };
}
