import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { isPresent, makeSessionFolder, remove, sessionFolder } from "../../engine/sessions/store.js";
import type { UserFolders } from "../../system/user-folders.js";

/** What an async hook said after its event had been answered. */
export interface LateOutput {
  context?: string[];
  messages?: string[];
}

const MAX_WAITING = 32;
const MAX_TEXTS = 8;
const MAX_TEXT_LENGTH = 10_000;

const STORED = z.object({ context: z.array(z.string()), messages: z.array(z.string()) });

/** Keeps an async hook's output for the session's next event, in whichever process. Past 32, the oldest goes. */
export function keepLateOutput(folders: UserFolders, session: string, output: LateOutput): void {
  const stored = { context: bounded(output.context), messages: bounded(output.messages) };
  if (stored.context.length + stored.messages.length === 0) return;
  const folder = lateFolder(folders, session);
  const path = join(folder, `${(performance.timeOrigin + performance.now()).toFixed(3)}-${randomUUID()}`);
  try {
    makeSessionFolder(sessionFolder(folders, session));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.part`, JSON.stringify(stored), { mode: 0o600 });
    renameSync(`${path}.part`, `${path}.json`);
    for (const name of readdirSync(folder).sort().slice(0, -MAX_WAITING)) remove(join(folder, name));
  } catch {
    // The event was answered long ago, so there is nobody to tell.
    remove(`${path}.part`);
  }
}

/** Hands over what is waiting, oldest first. Of several processes that ask at once, one gets each item. */
export function takeLateOutput(folders: UserFolders, session: string): Required<LateOutput>[] {
  const folder = lateFolder(folders, session);
  return waitingIn(folder).flatMap((name) => {
    const taken = join(folder, `${name}.${randomUUID()}`);
    try {
      renameSync(join(folder, name), taken);
      return [STORED.parse(JSON.parse(readFileSync(taken, "utf8")))];
    } catch {
      return [];
    } finally {
      remove(taken);
    }
  });
}

function waitingIn(folder: string): string[] {
  try {
    const names = isPresent(folder) ? readdirSync(folder) : [];
    return names.filter((name) => name.endsWith(".json")).sort();
  } catch {
    return [];
  }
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
