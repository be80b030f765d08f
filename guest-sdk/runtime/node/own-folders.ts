// A script's home and temp folders are private ones, which it takes for the user's.
import script from "barbless:hook/script@1.1.0";
import { normalized } from "../computed-imports.js";
import { scriptPlaces, workingFolder } from "../environment.js";
import { witString } from "../wit.js";

const OWN = "/.barbless/";
/** See held-writes.ts. */
export const HELD: string = `${OWN}tmp/.held-writes`;
const MAX_REPORTED = 200;

const absent = new Set<string>();

/** The build fills this with patterns for the names that the script's own text puts directly under /tmp. */
export const temporaryNames: RegExp[] = [];

export function isOwn(path: string): boolean {
  return placed(path).startsWith(OWN);
}

const isIn = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** The user's folder that a path lies in, and the private one that stands for it. The workspace may lie there too. */
export function ownFolderOf(path: string): [name: string, folder: string] | undefined {
  const { own, workspaces } = scriptPlaces();
  const found = own.find(([name]) => isIn(name, path));
  const isReal = workspaces.some((root) => isIn(root, path) || (isIn(path, root) && path !== found?.[0]));
  return isReal ? undefined : found;
}

/** Where the host has the file that the script knows by this path. */
export function placed(path: string): string {
  const whole = /\/\.|\/(\/|$)/.test(path) ? normalized(path, "/") : path;
  const [name, folder] = ownFolderOf(whole) ?? [];
  return name === undefined ? path : folder + whole.slice(name.length);
}

/** Any other path under /tmp may come from the event, and must not seem to be absent. */
export function withOwnTemporary(path: string): string {
  if (temporaryNames.length === 0) return path;
  const [top, name] = /^\/tmp\/([^/]+)/.exec(path) ?? [];
  if (!name || !temporaryNames.some((pattern) => pattern.test(name))) return path;
  return `${workingFolder().path}/`.startsWith(`${top}/`) ? path : OWN + path.slice(1);
}

export function noteAbsent(path: string): void {
  if (path.startsWith(OWN) && !path.startsWith(HELD) && absent.size < MAX_REPORTED) absent.add(path);
}

/** Only the host can tell whether the user's real folders have such a file, and warn. */
export function reportAbsentFiles(): void {
  if (absent.size > 0) script.reportAbsent(Array.from(absent, witString));
  absent.clear();
}
