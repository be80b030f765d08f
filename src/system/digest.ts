import { createHash } from "node:crypto";

/** SHA-256, in hex. */
export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A file's name that stands for any content. Ids and names come from outside, and must not choose a path. */
export function safeName(content: string | Uint8Array): string {
  return sha256(content).slice(0, 32);
}
