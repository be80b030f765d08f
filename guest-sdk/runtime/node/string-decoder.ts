import { concatBytes, unfinishedTail } from "../utf8.js";
import { codecOf } from "./buffer.js";

class StringDecoder {
  #held: Uint8Array = new Uint8Array();

  constructor(readonly encoding: string = "utf8") {}

  write(chunk: Uint8Array | string): string {
    if (typeof chunk === "string") return chunk;
    const bytes = concatBytes([this.#held, chunk]);
    const unit = this.encoding.startsWith("base64") ? 3 : /16|ucs/.test(this.encoding) ? 2 : 1;
    const end = bytes.length - (/^utf-?8$/i.test(this.encoding) ? unfinishedTail(bytes) : bytes.length % unit);
    this.#held = bytes.subarray(end);
    return codecOf(this.encoding).decode(bytes.subarray(0, end));
  }

  end(chunk: Uint8Array = new Uint8Array()): string {
    const text = this.write(chunk) + codecOf(this.encoding).decode(this.#held);
    this.#held = new Uint8Array();
    return text;
  }
}

export default { StringDecoder };
