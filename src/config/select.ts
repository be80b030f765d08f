import type { Received } from "../event/event.js";
import type { Hook } from "./hook.js";

/** Prepares `hooks` for the hot path. The result lists, in config order, those that match an event or may. */
export function createSelector<H extends Hook>(hooks: readonly H[]): (received: Received) => readonly H[] {
  return (received) => hooks.filter((hook) => hook.event === received.name);
}
