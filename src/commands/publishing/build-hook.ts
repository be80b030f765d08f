import { resolve } from "node:path";
import { readSource, type SourceOptions } from "../../toolchain/read-source.js";
import type { SourceKind } from "../../toolchain/records.js";
import { declaredManifest, manifestFileOf, withManifest } from "./manifest.js";

export interface BuiltHook {
  /** The component, with its manifest. */
  bytes: Uint8Array;
  kind: SourceKind;
  /** The source and all that it imports. */
  files: string[];
}

/** Compiles a typed hook or a Node script into one component. A fault in the source is an `InputError`. */
export async function buildHook(path: string, options: SourceOptions = {}): Promise<BuiltHook> {
  const entry = resolve(path);
  options.stamps?.watch(manifestFileOf(entry));
  const { kind, files, build } = await readSource(entry, options);
  const { component, events } = await build();
  // A project's manifest file may be a link to anywhere, and nothing reads a manifest in what is built for a project.
  if (options.confineTo !== undefined) return { bytes: component, kind, files };
  return { bytes: withManifest(component, declaredManifest(entry, events)), kind, files };
}
