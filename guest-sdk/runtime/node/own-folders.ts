// A script's home and temp folders are private ones, which it takes for the user's.
import script from "barbless:hook/script@1.0.0";
import { workingFolder } from "../environment.js";
import { witString } from "../wit.js";

const OWN = "/.barbless/";
const MAX_REPORTED = 50;

const absent = new Set<string>();

/** The build fills this with patterns for the names that the script's own text puts directly under /tmp. */
export const temporaryNames: RegExp[] = [];

export function isOwn(path: string): boolean {
  return path.startsWith(OWN);
}

/** Any other path under /tmp may come from the event, and must not seem to be absent. */
export function withOwnTemporary(path: string): string {
  if (temporaryNames.length === 0) return path;
  const [top, name] = /^\/tmp\/([^/]+)/.exec(path) ?? [];
  if (!name || !temporaryNames.some((pattern) => pattern.test(name))) return path;
  return `${workingFolder().path}/`.startsWith(`${top}/`) ? path : OWN + path.slice(1);
}

export function noteAbsent(path: string): void {
  if (isOwn(path) && absent.size < MAX_REPORTED) absent.add(path);
}

/** Only the host can tell whether the user's real folders have such a file, and warn. */
export function reportAbsentFiles(): void {
  if (absent.size > 0) script.reportAbsent(Array.from(absent, witString));
  absent.clear();
}
