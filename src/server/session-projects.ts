import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { JsonObject } from "../event/event.js";
import { sha256 } from "../system/digest.js";
import { readText } from "../system/read-file.js";
import { replaceFile } from "../system/replace-file.js";
import { MIB } from "../system/units.js";
import type { Environment } from "../system/user-folders.js";
import { serverFolder } from "./folder.js";

const SESSIONS = "sessions";
const KEEP_MS = 30 * 24 * 3600 * 1000;
const Pin = z.object({ version: z.literal(1), folder: z.string() });

/**
 * For an agent that names no project: the folder that its session began in.
 * It is kept on disk, to outlast the server. Where it can't be, the working directory decides.
 */
export function sessionFolder(payload: JsonObject, cwd: string, env: Environment): string {
  const id = payload.session_id ?? payload.sessionId;
  if (typeof id !== "string") return cwd;
  const begins = payload.hook_event_name === "SessionStart" && ["startup", "resume"].includes(String(payload.source));
  try {
    const file = join(serverFolder(env), SESSIONS, sha256(id));
    const pinned = begins ? undefined : readText(file, MIB);
    if (pinned) return Pin.parse(JSON.parse(pinned)).folder;
    replaceFile(file, JSON.stringify({ version: 1, folder: cwd }), { private: true, durable: false });
    return cwd;
  } catch {
    return cwd;
  }
}

export function forgetOldSessions(folder: string): void {
  const sessions = join(folder, SESSIONS);
  mkdirSync(sessions, { recursive: true });
  for (const name of readdirSync(sessions)) {
    const written = statSync(join(sessions, name), { throwIfNoEntry: false })?.mtimeMs;
    if (written && Date.now() - written > KEEP_MS) rmSync(join(sessions, name), { force: true });
  }
}
