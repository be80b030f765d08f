import { resolve } from "node:path";
import { InputError } from "../../../system/errors.js";
import { plainLine } from "../../../system/plain-text.js";
import { readyMadeModule, readyMadeName } from "../../../system/ready-made.js";
import { HOOK_NAME } from "../manifest.js";
import { parseReference, type Reference } from "../oci/reference.js";

/** Where a hook comes from. */
export type HookSource =
  | { kind: "oci"; reference: Reference }
  | { kind: "npm"; name: string; range?: string }
  | { kind: "url"; url: URL }
  | { kind: "path"; path: string }
  | { kind: "readyMade"; name: string };

// npm also takes folders, tarballs, git addresses and aliases after a name. None of those fits here.
const NPM = /^(?:npm:|(?=@))((?:@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*)(?:@([\w^~<>=*][\w^~<>=*|.+ -]*))?$/i;
const TARBALL = /\.(tgz|tar\.gz|tar)$/i;

/** Goes by the spelling alone, so that no file in the working directory can pose as a registry or a ready-made hook. */
export function parseSource(text: string): HookSource {
  const [, name, range] = NPM.exec(text) ?? [];
  if (name && !TARBALL.test(name) && !TARBALL.test(range ?? "")) return { kind: "npm", name, range };
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return { kind: "url", url: new URL(text) };
  const reference = parseReference(text);
  if (reference) return { kind: "oci", reference };
  if (/^[./]|^[^:]*\.(wasm|tgz|tar\.gz|[cm]?[jt]s)$/.test(text)) return { kind: "path", path: resolve(text) };
  const readyMade = readyMadeName(text) ?? text;
  if (HOOK_NAME.test(readyMade)) return { kind: "readyMade", name: readyMade };
  throw new InputError(`"${plainLine(text, 100)}" names no hook. ${SOURCE_FORMS}`);
}

export const SOURCE_FORMS: string =
  "Use REGISTRY/NAME:TAG, npm:PACKAGE, an https URL, a path such as ./guard.wasm, or a ready-made hook's name.";

export function isTarball(path: string): boolean {
  return TARBALL.test(path);
}

/** A source without its version: what stays the same from one update to the next. */
export function publisherOf(source: HookSource): string {
  switch (source.kind) {
    case "oci":
      return `${source.reference.host}/${source.reference.repository}`;
    case "npm":
      return `npm:${source.name}`;
    case "url":
      return source.url.origin;
    case "path":
      return "a path";
    case "readyMade":
      return readyMadeModule(source.name);
  }
}
