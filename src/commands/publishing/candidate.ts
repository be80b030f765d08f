import { readyMadeModule, readyMadeSource } from "../../system/ready-made.js";
import type { Environment } from "../../system/user-folders.js";
import { checkDigest, type Inspection, inspect } from "./inspect.js";
import { declaredManifest } from "./manifest.js";
import { checkReadyMade, obtain } from "./sources/obtain.js";
import type { HookSource } from "./sources/source.js";

/** A ready-made hook that follows upgrades has no one file, and so no digest or size. */
export type Offered = Pick<Inspection, "manifest" | "signer" | "kind"> & Partial<Pick<Inspection, "sha256" | "size">>;

export interface Candidate {
  hook: Offered;
  from: string;
  /** What must be stored beside the config. */
  binary?: Uint8Array;
}

/** What `add` would enter in a config. A ready-made hook is only named there, unless the user pins its bytes. */
export async function candidateOf(source: HookSource, pin: string | undefined, env: Environment): Promise<Candidate> {
  if (source.kind === "readyMade" && pin === undefined) {
    checkReadyMade(source.name);
    const manifest = declaredManifest(readyMadeSource(source.name));
    return { hook: { manifest, signer: null, kind: "typed" }, from: readyMadeModule(source.name) };
  }
  const { binary, from } = await obtain(source, env);
  if (pin !== undefined) checkDigest(binary, pin, from);
  return { hook: inspect(binary, from), from, binary };
}
