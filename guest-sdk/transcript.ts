import { transcriptTail } from "./host.js";

/** The session's transcript. Needs the `transcript` grant. */
export const transcript = {
  /** The last whole lines that fit in `maxBytes`, in the agent's own format. */
  tail: (maxBytes: number = 65_536): string => transcriptTail(maxBytes),
};
