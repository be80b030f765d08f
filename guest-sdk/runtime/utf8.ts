// A loop over bytes is slow in an interpreter, so these go through functions that the engine has in C.
import { witString } from "./wit.js";

type Base64Array = Uint8Array & { toBase64(): string };
const Bytes = Uint8Array as unknown as { fromBase64(text: string): Uint8Array };

/** Below this, passing bytes as arguments is quicker than the way through base64. */
const FEW_BYTES = 256;

/** A whole character, or else the longest start of one, which becomes one replacement character. */
const SEQUENCE =
  /([\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})|\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]?|[\x80-\xff]/g;

export function encodeUtf8(text: string): Uint8Array {
  return Bytes.fromBase64(btoa(unescape(encodeURIComponent(witString(text)))));
}

export function decodeUtf8(bytes: Uint8Array, fatal: boolean = false): string {
  const binary = decodeLatin1(bytes);
  try {
    // Only `%` and the bytes past ASCII need an escape, but this is still the quickest way to find them.
    return decodeURIComponent(escape(binary));
  } catch {
    if (fatal) throw new TypeError("The encoded data was not valid for encoding utf-8");
    return binary.replace(SEQUENCE, (_, whole?: string) => (whole ? decodeURIComponent(escape(whole)) : "\ufffd"));
  }
}

export function decodeLatin1(bytes: Uint8Array): string {
  if (bytes.length < FEW_BYTES) return String.fromCharCode.apply(null, bytes as unknown as number[]);
  return atob((bytes as Base64Array).toBase64());
}

/** How many bytes at the end are the start of a character whose rest is still to come. */
export function unfinishedTail(bytes: Uint8Array): number {
  for (let count = 1; count <= Math.min(3, bytes.length); count++) {
    const byte = bytes[bytes.length - count] as number;
    if (byte < 0x80) return 0;
    if (byte >= 0xc0) return count < Math.clz32(~(byte << 24)) ? count : 0;
  }
  return 0;
}

export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0] as Uint8Array;
  const whole = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}
