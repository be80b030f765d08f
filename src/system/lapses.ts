// How word of a guard that didn't run gets past an agent that shows no messages: the launcher names a file, and
// whichever process judges an event adds a line to it. bin/barbless-client writes to it by the same rules.
import {
  closeSync,
  constants,
  fstatSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { attempt, causeOf } from "./errors.js";
import { plainLine } from "./plain-text.js";
import type { Environment } from "./user-folders.js";

const VARIABLE = "BARBLESS_LAPSES";
/** How every line begins. */
const MARK = "Barbless";
const MAX_LINE_LENGTH = 2_000;
const MAX_SHOWN = 30;
const SEE_LOG = "`barbless log --problems` shows the hooks that failed or were skipped.";

export interface LapseCollector {
  /** To add to the agent's environment. */
  env: Record<string, string>;
  /** Removes the file, and returns lines that are ready for a terminal: each lapse once, with its count. */
  finish(): string[];
}

/** Collects the lapses of one run of an agent. Neither this nor `finish` throws. */
export function collectLapses(): LapseCollector {
  const lost = (error: unknown): string[] => [
    plainLine(`${MARK}: this run's lapses could not be kept in ${tmpdir()} (${causeOf(error)}). ${SEE_LOG}`),
  ];
  try {
    const folder = mkdtempSync(resolve(tmpdir(), "barbless-"));
    const file = join(folder, "lapses");
    writeFileSync(file, "", { mode: 0o600 });
    const finish = (): string[] => {
      try {
        return summarize(readFileSync(file, "utf8"));
      } catch (error) {
        return lost(error);
      } finally {
        attempt(() => rmSync(folder, { recursive: true }));
      }
    };
    return { env: { [VARIABLE]: file }, finish };
  } catch (error) {
    return { env: {}, finish: () => lost(error) };
  }
}

/**
 * Adds messages to the file that the caller's environment names, if it names one. A project may be able to set the
 * variable, so no file is made, and none is touched unless it is private, and empty or a list of lapses already.
 */
export function recordLapses(env: Environment, messages: readonly string[]): void {
  const file = env[VARIABLE];
  if (!file || messages.length === 0) return;
  attempt(() => {
    const fd = openSync(file, constants.O_RDWR | constants.O_APPEND | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(fd);
      if (!stats.isFile() || stats.mode & 0o077) return;
      const start = Buffer.alloc(MARK.length);
      if (readSync(fd, start, 0, start.length, 0) > 0 && start.toString() !== MARK) return;
      // In one write, so that the lines of several processes don't mix.
      writeFileSync(fd, asLines(messages));
    } finally {
      closeSync(fd);
    }
  });
}

export function isCollected(env: Environment): boolean {
  return Boolean(env[VARIABLE]);
}

export function asLines(messages: readonly string[]): string {
  return messages.map((message) => `${plainLine(message, MAX_LINE_LENGTH)}\n`).join("");
}

/** Each line once, with its count. */
export function summarize(text: string): string[] {
  const counts = new Map<string, number>();
  for (const line of text.split("\n")) if (line) counts.set(line, (counts.get(line) ?? 0) + 1);
  // The agent's own commands can write to the file too.
  const lines = [...counts]
    .slice(0, MAX_SHOWN)
    .map(([line, count]) => plainLine(line, MAX_LINE_LENGTH) + (count > 1 ? ` (${count} times)` : ""));
  return counts.size > MAX_SHOWN
    ? [...lines, `${MARK}: ${counts.size - MAX_SHOWN} more are left out. ${SEE_LOG}`]
    : lines;
}
