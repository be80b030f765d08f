import type { GuestCall } from "../guest-call.js";
import { perCall } from "./per-call.js";

const positionOf = perCall(() => ({ offset: 0 }));

/** The next bytes of the event; `undefined` at its end. All of a call's streams on stdin share one position. */
export function readStdin(call: GuestCall, maxBytes: number): Uint8Array | undefined {
  const position = positionOf(call);
  const event = call.stdin();
  if (position.offset >= event.length) return undefined;
  const bytes = event.subarray(position.offset, position.offset + maxBytes);
  position.offset += bytes.length;
  return bytes;
}
