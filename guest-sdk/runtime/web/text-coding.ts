import { concatBytes, decodeLatin1, decodeUtf8, encodeUtf8, unfinishedTail } from "../utf8.js";

export class TextEncoder {
  readonly encoding = "utf-8";

  encode(text: string = ""): Uint8Array {
    return encodeUtf8(text);
  }

  encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
    const start = encodeUtf8(text).subarray(0, target.length);
    const whole = start.subarray(0, start.length - unfinishedTail(start));
    target.set(whole);
    return { read: decodeUtf8(whole).length, written: whole.length };
  }
}

export class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  #held: Uint8Array[] = [];
  #hasBegun = false;

  constructor(label: string = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    if (!/^(utf-?8|latin1|iso-8859-1|ascii)$/i.test(label)) {
      throw new RangeError(`The "${label}" encoding is not supported`);
    }
    this.encoding = /^utf/i.test(label) ? "utf-8" : "latin1";
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }

  decode(input: ArrayBuffer | ArrayBufferView = new Uint8Array(), { stream = false } = {}): string {
    const bytes = concatBytes([...this.#held, viewAsBytes(input)]);
    if (this.encoding !== "utf-8") return decodeLatin1(bytes);
    const end = bytes.length - (stream ? unfinishedTail(bytes) : 0);
    this.#held = end < bytes.length ? [bytes.slice(end)] : [];
    const text = decodeUtf8(bytes.subarray(0, end), this.fatal);
    const dropsMark = !this.ignoreBOM && !this.#hasBegun && text.startsWith("\ufeff");
    this.#hasBegun = stream && (this.#hasBegun || end > 0);
    return dropsMark ? text.slice(1) : text;
  }
}

export function viewAsBytes(data: ArrayBuffer | ArrayBufferView): Uint8Array {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}
