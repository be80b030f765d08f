import { type GuestKind, outline, WIT_VERSION } from "../../sandbox/load/outline.js";
import { RefusedBinary } from "../../sandbox/meter/binary.js";
import { sha256 } from "../../system/digest.js";
import { InputError } from "../../system/errors.js";
import { verifiedSigner } from "../../trust/signed/signature.js";
import { type Manifest, readManifest } from "./manifest.js";

/** What `barbless inspect --json` prints. */
export interface Inspection {
  manifest: Manifest | null;
  sha256: string;
  size: number;
  /** A key whose signature holds. */
  signer: string | null;
  kind: GuestKind;
  /** Read from the binary itself, whatever its manifest says. */
  imports: string[];
  exports: string[];
}

/** Reads a hook without running it, and refuses one that is damaged or too new. `origin` names it in an error. */
export function inspect(binary: Uint8Array, origin: string): Inspection {
  try {
    const signer = verifiedSigner(binary) ?? null;
    const manifest = readManifest(binary) ?? null;
    if (manifest && isNewer(manifest.wit)) {
      throw new RefusedBinary(
        `needs barbless:hook ${manifest.wit}, newer than this release's ${WIT_VERSION}. Upgrade Barbless.`,
      );
    }
    return { manifest, sha256: sha256(binary), size: binary.length, signer, ...outline(binary) };
  } catch (error) {
    throw error instanceof RefusedBinary ? new InputError(`${origin} ${error.message}`) : error;
  }
}

/** Refuses bytes that are not the pinned ones, before anything is read from them. */
export function checkDigest(binary: Uint8Array, expected: string, origin: string): void {
  const found = sha256(binary);
  if (found === expected.replace(/^sha256:/, "").toLowerCase()) return;
  throw new InputError(
    `${origin} has changed or is damaged: its sha256 is ${found}, but ${expected} was expected. Ask its publisher.`,
  );
}

function isNewer(wit: string): boolean {
  const minorOf = (version: string): string => version.split(".", 2).join(".");
  return minorOf(wit).localeCompare(minorOf(WIT_VERSION), "en", { numeric: true }) > 0;
}
