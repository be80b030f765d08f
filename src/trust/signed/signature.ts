import { createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { RefusedBinary } from "../../sandbox/meter/binary.js";
import { appendSection, customSections, withoutSections } from "./custom-section.js";

export const SIGNATURE_SECTION: string = "barbless-signature";

// The signature is the file's last section: a format byte, the public key, and a signature over all before it.
const FORMAT = 1;
const KEY_BYTES = 32;
const SIGNATURE_BYTES = 64;
/** Keeps a signature that the same key made for another purpose from counting as one of ours. */
const CONTEXT = Buffer.from("barbless-signature-1\0");

/** The binary, signed with this Ed25519 key in place of any earlier signature. */
export function signHook(binary: Uint8Array, privateKey: KeyObject): Buffer {
  const body = withoutSections(binary, SIGNATURE_SECTION);
  const signature = sign(null, Buffer.concat([CONTEXT, body]), privateKey);
  return appendSection(body, SIGNATURE_SECTION, Buffer.concat([Buffer.of(FORMAT), publicBytes(privateKey), signature]));
}

/** Who signed the binary, if anyone. Throws a `RefusedBinary` if a signature is there and doesn't hold. */
export function verifiedSigner(binary: Uint8Array): string | undefined {
  const [data] = customSections(binary, SIGNATURE_SECTION);
  if (!data) return undefined;
  const format = data[0] ?? 0;
  if (format > FORMAT) {
    throw new RefusedBinary(`has a signature of format ${format}, which this release can't check. Upgrade Barbless.`);
  }
  const body = withoutSections(binary, SIGNATURE_SECTION);
  const key = Buffer.from(data.subarray(1, 1 + KEY_BYTES));
  const holds =
    format === FORMAT &&
    data.length === 1 + KEY_BYTES + SIGNATURE_BYTES &&
    appendSection(body, SIGNATURE_SECTION, data).equals(binary) &&
    verify(null, Buffer.concat([CONTEXT, body]), importKey(key), data.subarray(1 + KEY_BYTES));
  if (holds) return signerText(key);
  throw new RefusedBinary("does not match its signature: it was changed after it was signed. Get it from its author.");
}

/** The public half of a key, as a config's `signer` has it. */
export function signerOf(privateKey: KeyObject): string {
  return signerText(publicBytes(privateKey));
}

function signerText(key: Buffer): string {
  return `ed25519:${key.toString("base64url")}`;
}

function publicBytes(privateKey: KeyObject): Buffer {
  return Buffer.from(createPublicKey(privateKey).export({ format: "jwk" }).x as string, "base64url");
}

function importKey(key: Buffer): KeyObject {
  return createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: key.toString("base64url") } });
}
