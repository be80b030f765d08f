import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { nearbyFiles } from "../tools/nearby-files.js";
import { BLANK, startingAt, trimmed, type Whereabouts, withHome } from "../tools/paths.js";

const QUOTE = /["']/;
const SPACES = /[ \u00a0\u202f]/g;

export function pathsMeant(written: string, at: Whereabouts): [string, ...string[]] {
  const text = withHome(unquoted(written), at);
  // It takes `home/me/project/a` for an absolute path that has lost its first slash.
  const path = `/${text}/`.replace(/\/(?:\.?\/)+/g, "/").startsWith(`${at.cwd}/`)
    ? `/${text}`
    : startingAt(at.cwd, text);
  return [path, ...withOtherSpaces(path)];
}

/** From a path in quotes it also takes a last `\n`, `\r` or `\t` that is written out. */
function unquoted(written: string): string {
  const outer = trimmed(written, BLANK);
  const inner = trimmed(trimmed(outer, QUOTE), BLANK);
  if (!QUOTE.test(outer[0] ?? "") || !QUOTE.test(outer.at(-1) ?? "")) return inner;
  let end = inner.length;
  while (end > 0) {
    if (BLANK.test(inner[end - 1] as string)) end--;
    else if (end > 1 && /\\[nrt]/.test(inner.slice(end - 2, end))) end -= 2;
    else break;
  }
  return inner.slice(0, end);
}

/** In place of a missing file it takes one whose name differs only in the kind of its spaces. */
function withOtherSpaces(path: string): string[] {
  const plain = (each: string): string => basename(each).replace(SPACES, " ");
  const name = plain(path);
  if (!name.includes(" ") || existsSync(path)) return [];
  return nearbyFiles(dirname(path), { maxFolders: 1, isWanted: (each) => plain(each) === name }).paths;
}
