import { MAX_EVENT_BYTES } from "../event/limits.js";

/** Reads an event from stdin, and stops as soon as it is past the limit. */
export async function readEventFromStdin(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_EVENT_BYTES) break;
  }
  return Buffer.concat(chunks);
}
