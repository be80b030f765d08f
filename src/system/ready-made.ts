import { existsSync, readdirSync } from "node:fs";
import { packageFile } from "./package-files.js";
import { plainLine } from "./plain-text.js";

const PREFIX = "barbless:";

/** The NAME of a `module` that is written `barbless:NAME`, whether or not there is such a hook. */
export function readyMadeName(module: unknown): string | undefined {
  return typeof module === "string" && module.startsWith(PREFIX) ? module.slice(PREFIX.length) : undefined;
}

export function readyMadeModule(name: string): string {
  return PREFIX + name;
}

/** Each folder of hooks/ that has a hook.ts is a ready-made hook. */
export function readyMadeNames(): string[] {
  return readdirSync(packageFile("hooks")).filter((name) => existsSync(readyMadeSource(name)));
}

export function readyMadeSource(name: string): string {
  return packageFile(`hooks/${name}/hook.ts`);
}

/** A name may be a stranger's, so it becomes part of a path only once this has found nothing wrong. */
export function readyMadeFault(name: string): string | undefined {
  const names = readyMadeNames();
  if (names.includes(name)) return undefined;
  return `No ready-made hook is called ${plainLine(name, 70)}; there are ${names.join(", ")}.`;
}
