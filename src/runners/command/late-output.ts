import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { attempt, causeOf } from "../../system/errors.js";
import { readStored } from "../../system/read-file.js";
import { replaceFile } from "../../system/replace-file.js";
import { discard, makeSessionFolder, sessionFolder } from "../../system/session-folder.js";
import type { UserFolders } from "../../system/user-folders.js";

/** What an async hook said after its event had been answered. */
interface LateOutput {
  context?: string[];
  messages?: string[];
}

const MAX_WAITING = 32;
const MAX_TEXTS = 8;
const MAX_TEXT_LENGTH = 10_000;

const STORED = z.object({ context: z.array(z.string()), messages: z.array(z.string()) });

/**
 * Keeps an async hook's output for the session's next event, in whichever process. Past 32, the oldest goes.
 * Returns a message for the user if it could not be kept.
 */
export function keepLateOutput(folders: UserFolders, session: string, output: LateOutput): string | undefined {
  const stored = { context: bounded(output.context), messages: bounded(output.messages) };
  if (stored.context.length + stored.messages.length === 0) return undefined;
  const folder = lateFolder(folders, session);
  const name = `${(performance.timeOrigin + performance.now()).toFixed(3)}-${randomUUID()}.json`;
  try {
    makeSessionFolder(sessionFolder(folders, session));
    replaceFile(join(folder, name), JSON.stringify(stored), { private: true, durable: false });
  } catch (error) {
    return `Barbless: ${folders.state} can't be written (${causeOf(error)}), so a hook's context will not reach the model. Free some space, or check its permissions.`;
  }
  for (const path of waitingIn(folder).slice(0, -MAX_WAITING)) discard(path);
  return undefined;
}

/** Hands over what is waiting, oldest first. Of several processes that ask at once, one gets each item. */
export function takeLateOutput(folders: UserFolders, session: string): Required<LateOutput>[] {
  return waitingIn(lateFolder(folders, session)).flatMap((path) => {
    const taken = `${path}.${randomUUID()}`;
    attempt(() => renameSync(path, taken));
    const output = readStored(taken, STORED);
    discard(taken);
    return output ?? [];
  });
}

function waitingIn(folder: string): string[] {
  const names = (existsSync(folder) && attempt(() => readdirSync(folder))) || [];
  return names.flatMap((name) => (name.endsWith(".json") ? join(folder, name) : [])).sort();
}

function lateFolder(folders: UserFolders, session: string): string {
  return join(sessionFolder(folders, session), "late");
}

function bounded(texts: string[] = []): string[] {
  const cut = (text: string): string =>
    text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}… [cut by Barbless]` : text;
  const rest = texts.slice(MAX_TEXTS - 1);
  return (rest.length > 1 ? [...texts.slice(0, MAX_TEXTS - 1), rest.join("\n")] : texts).map(cut);
}
