import { PROFILES } from "../agents/profiles.js";
import { AGENTS, type Agent } from "../event/agent.js";
import { bare, nearest } from "./nearest.js";

/** The event of a guard whose own is not known. */
export const GUARDED_EVENT: string = "PreToolUse";

const TOOL_EVENTS = new Set([
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure"],
  ...["PermissionRequest", "PermissionDenied", "PreSkillShellCommand"],
]);

/** Whether an event, by its canonical name, is about one tool call. */
export function isToolEvent(event: string): boolean {
  return TOOL_EVENTS.has(event);
}

const ALL_EVENTS = new Set(AGENTS.flatMap((agent) => PROFILES[agent].protocol.events));

export function isKnownEvent(name: string): boolean {
  return ALL_EVENTS.has(name);
}

/** Each agent's name for each event, bare, and its common name. */
const SPELLINGS = new Map(
  AGENTS.flatMap((agent) => {
    const { events, eventName } = PROFILES[agent].protocol;
    return events.map((event) => [bare(event), eventName(event)] as const);
  }),
);

/** The common name of the event that a word names in any agent's spelling, whatever its case and marks. */
export function eventSpelledLike(word: string): string | undefined {
  return SPELLINGS.get(bare(word));
}

/** As `eventSpelledLike`, but a letter or two may be wrong. */
export function meantEvent(word: string): string | undefined {
  return eventSpelledLike(word) ?? SPELLINGS.get(nearest(word, [...SPELLINGS.keys()]) ?? "");
}

/** The events that the text of a config names. */
export function eventsNamedIn(text: string): string[] {
  return [...new Set(text.match(/[A-Za-z_]{4,40}(?=["']?\s*[:=\].])/g))].flatMap(
    (word) => eventSpelledLike(word) ?? [],
  );
}

/** The events that an agent is known to fire, by their canonical names. */
export function commonEventsOf(agent: Agent): string[] {
  const { events, eventName } = PROFILES[agent].protocol;
  return events.map((event) => eventName(event));
}
