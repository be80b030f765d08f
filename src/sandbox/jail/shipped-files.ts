import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt } from "../../system/errors.js";
import { readBytes, readText } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";

const MAX_FILE_BYTES = 16 * MIB;
/** No package needs these to run, and an install from a folder copies them along. */
const PERSONAL = /^\.|\.env$/i;
/** Named for what anyone may know. */
const AUTHORITIES = /^(?:ca-?(?:certs?|bundle|certificates)|roots)\.pem$/i;
/** What npm, pnpm and Yarn write last. */
const INSTALL_RECORDS = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];
/** How long the unpacking of one package may take. */
const UNPACKING_MS = 60_000;

/** The lines of the wheels' records in each `site-packages`, which one scan reads once. */
export type Wheels = Map<string, Set<string>>;

/** Whether a file with a secret's name came with an installed package, rather than from the user. */
export function isShipped(project: string, name: string, wheels: Wheels): boolean {
  const [, folder, kind, inner = ""] = /^(.*\/)?(node_modules|site-packages)\/(.+)$/s.exec(name) ?? [];
  if (!kind || PERSONAL.test(basename(name))) return false;
  const packages = join(project, folder ?? "", kind);
  const hasCome = (): boolean =>
    holdsOnlyCertificates(join(project, name)) ||
    (kind === "site-packages" ? isInRecord(packages, inner, wheels) : wasUnpacked(project, name, packages, inner));
  return attempt(hasCome) ?? false;
}

function holdsOnlyCertificates(file: string): boolean {
  const text = (file.endsWith(".pem") && readText(file, MAX_FILE_BYTES)) || "";
  const labels = text.match(/-----BEGIN [^-]*/g) ?? [];
  const isKnown = labels.length > 0 || AUTHORITIES.test(basename(file));
  return isKnown && labels.every((label) => /(?:CERTIFICATE|PUBLIC KEY)$/.test(label));
}

/** A wheel lists each of its files with a hash and a size. */
function isInRecord(packages: string, inner: string, wheels: Wheels): boolean {
  if (!wheels.has(packages)) {
    const installed = readdirSync(packages).filter((entry) => entry.endsWith(".dist-info"));
    const records = installed.map((entry) => attempt(() => readText(join(packages, entry, "RECORD"), MAX_FILE_BYTES)));
    wheels.set(packages, new Set(records.flatMap((record) => record?.split(/\r?\n/) ?? [])));
  }
  const bytes = readBytes(join(packages, inner), MAX_FILE_BYTES) ?? "";
  const hash = createHash("sha256").update(bytes).digest("base64url");
  return wheels.get(packages)?.has(`${inner},sha256=${hash},${bytes.length}`) ?? false;
}

/** An npm package lists no files, so this goes by time: written with its `package.json`, before the install ended. */
function wasUnpacked(project: string, name: string, packages: string, inner: string): boolean {
  const file = statSync(join(project, name));
  // pnpm links files from a store, where one that two packages have is as old as the first of them.
  if (name.includes("node_modules/.pnpm/") && file.nlink > 1) return true;
  const manifest = statSync(join(packages, /^(?:@[^/]+\/)?[^/]+/.exec(inner)?.[0] ?? "", "package.json"));
  const outermost = join(project, name.slice(0, name.indexOf("node_modules/")), "node_modules");
  const ends = INSTALL_RECORDS.map((record) => statSync(join(outermost, record), { throwIfNoEntry: false })?.mtimeMs);
  return Math.abs(file.mtimeMs - manifest.mtimeMs) < UNPACKING_MS && ends.some((end) => end && file.mtimeMs < end);
}
