import { resolve } from "node:path";
import { readSource, type SourceOptions } from "../../toolchain/read-source.js";
import type { SourceKind } from "../../toolchain/records.js";
import { declaredManifest, manifestFileOf, withManifest } from "./manifest.js";

interface BuiltHook {
  /** The component, with its manifest. */
  bytes: Uint8Array;
  kind: SourceKind;
  /** The source and all that it imports. */
  files: string[];
}

/** Compiles a typed hook or a Node script into one component. A fault in the source is an `InputError`. */
export async function buildHook(path: string, options: Omit<SourceOptions, "confineTo">): Promise<BuiltHook> {
  const entry = resolve(path);
  options.stamps?.watch(manifestFileOf(entry));
  const { kind, files, build } = await readSource(entry, options);
  const { component, events } = await build();
  return { bytes: withManifest(component, declaredManifest(entry, events)), kind, files };
}
