import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import type { Session } from "../../event/event.js";

/** The folders that a tool's path may start from. */
export type Whereabouts = Pick<Session, "cwd" | "home">;

/** Makes a path absolute, and leaves each `..` in it. */
export function startingAt(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}/${path}`;
}

export function withHome(path: string, { home }: Whereabouts): string {
  return /^~(\/|$)/.test(path) ? (home ?? homedir()) + path.slice(1) : path;
}

/** Unicode's White_Space, by which Rust trims. It holds U+0085, where JavaScript's trim does not. */
export const BLANK: RegExp = /\p{White_Space}/u;

/** The text without such characters at its ends. */
export function trimmed(text: string, unwanted: RegExp): string {
  let start = 0;
  let end = text.length;
  while (start < end && unwanted.test(text[start] as string)) start++;
  while (end > start && unwanted.test(text[end - 1] as string)) end--;
  return text.slice(start, end);
}
