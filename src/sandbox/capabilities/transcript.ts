import { constants, type FileHandle, open } from "node:fs/promises";
import { resolve } from "node:path";
import { refusal } from "../../event/grants.js";
import { MAX_TRANSCRIPT_BYTES } from "../../event/limits.js";
import { codeOf } from "../../system/errors.js";
import { MIB } from "../../system/units.js";
import { HostError } from "../host-error.js";
import type { CapabilityScope } from "./scope.js";

const LINE_FEED = 0x0a;

/** The last whole lines that fit in `maxBytes`. A session that has written no transcript yet has an empty one. */
export async function transcriptTail({ policy, event }: CapabilityScope, maxBytes: number): Promise<string> {
  if (!policy.grants.transcript) throw new HostError("refused", refusal("read the transcript", { transcript: true }));
  const { transcriptPath, cwd } = event.session;
  if (!transcriptPath) throw new HostError("failed", "The agent names no transcript in this event.");

  let file: FileHandle;
  try {
    // Opening a pipe would wait for its writer otherwise.
    file = await open(resolve(cwd, transcriptPath), constants.O_RDONLY | constants.O_NONBLOCK);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return "";
    throw new HostError("failed", `The transcript can't be opened (${codeOf(error)}). Check its permissions.`);
  }
  try {
    return await lastLines(file, maxBytes);
  } finally {
    await file.close();
  }
}

async function lastLines(file: FileHandle, maxBytes: number): Promise<string> {
  const stats = await file.stat();
  if (!stats.isFile()) throw new HostError("failed", "The transcript is not a regular file.");
  if (Math.min(stats.size, maxBytes) > MAX_TRANSCRIPT_BYTES) {
    throw new HostError(
      "limit",
      `It asked for over ${MAX_TRANSCRIPT_BYTES / MIB} MiB of the transcript. Ask for less.`,
    );
  }
  // One byte more shows whether the part begins at the start of a line.
  const length = Math.min(stats.size, maxBytes + 1);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, stats.size - length);
  const part = buffer.subarray(0, bytesRead);
  if (stats.size <= maxBytes) return new TextDecoder().decode(part);
  const firstBreak = part.indexOf(LINE_FEED);
  return firstBreak < 0 ? "" : part.toString("utf8", firstBreak + 1);
}
