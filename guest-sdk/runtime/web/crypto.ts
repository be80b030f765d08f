import { needCall } from "../call.js";
import { gap } from "../node/missing.js";
import { randomBytes } from "../random.js";
import { viewAsBytes } from "./text-coding.js";

export const crypto = { getRandomValues, randomUUID, subtle: /* @__PURE__ */ gap("crypto.subtle") };

export function getRandomValues<View extends ArrayBufferView>(view: View): View {
  // Bytes that are drawn in the build would be the same in every call, and readable in the file.
  needCall("crypto");
  viewAsBytes(view).set(randomBytes(view.byteLength));
  return view;
}

export function randomUUID(): string {
  const bytes = getRandomValues(new Uint8Array(16)) as Uint8Array & { toHex(): string };
  bytes[6] = ((bytes[6] as number) & 0x0f) | 0x40;
  bytes[8] = ((bytes[8] as number) & 0x3f) | 0x80;
  return bytes.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
