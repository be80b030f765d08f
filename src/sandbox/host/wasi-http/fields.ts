import { MAX_NET_HEADER_BYTES } from "../../../event/limits.js";
import type { Header } from "../../../system/net/client.js";
import type { GuestCall } from "../../guest-call.js";
import { Resource, witError } from "../wasi/resource.js";

export const TOKEN: RegExp = /^[\w!#$%&'*+.^`|~-]+$/;
const VALUE = /^[\t -~\x80-\xff]*$/;

/** These belong to the connection. `Host` would also name another site than the granted one at the same address. */
const FORBIDDEN = /^(?:host|connection|keep-alive|upgrade|te|transfer-encoding|expect|http2-settings|proxy-.*)$/i;

const BYTES_PER_FIELD = 32;

/** `fields` of `wasi:http/types`. */
export class Fields extends Resource {
  #headers: readonly Header[];
  readonly #isMutable: boolean;

  constructor(call: GuestCall, headers: readonly Header[] = [], isMutable: boolean = true) {
    super(call);
    this.#headers = headers;
    this.#isMutable = isMutable;
  }

  static from(call: GuestCall, entries: [string, Uint8Array][]): Fields {
    const headers = entries.map(([name, value]) => checked(name, value));
    return new Fields(call, admitted(call, [], headers));
  }

  get(name: string): Uint8Array[] {
    return this.#read()
      .filter(named(name))
      .map(([, value]) => Buffer.from(value, "latin1"));
  }

  has(name: string): boolean {
    return this.#read().some(named(name));
  }

  set(name: string, values: Uint8Array[]): void {
    this.#checkMutable();
    checked(name, new Uint8Array());
    const isReplaced = named(name);
    const kept = this.#headers.filter((header) => !isReplaced(header));
    const added = values.map((value) => checked(name, value));
    this.#headers = admitted(this.call, kept, added);
  }

  delete(name: string): void {
    this.set(name, []);
  }

  append(name: string, value: Uint8Array): void {
    this.#checkMutable();
    this.#headers = admitted(this.call, this.#headers, [checked(name, value)]);
  }

  entries(): [string, Uint8Array][] {
    return this.#read().map(([name, value]) => [name, Buffer.from(value, "latin1")]);
  }

  clone(): Fields {
    return new Fields(this.call, this.#headers);
  }

  /** For the host, when the guest gives its handle away. A clone of a response's headers may hold forbidden ones. */
  take(): Header[] {
    this[Symbol.dispose]();
    return this.#read().filter(([name]) => !FORBIDDEN.test(name));
  }

  #read(): readonly Header[] {
    this.call.chargeBytes(sizeOf(this.#headers));
    return this.#headers;
  }

  #checkMutable(): void {
    if (!this.#isMutable) throw witError({ tag: "immutable" });
  }
}

export function named(name: string): (header: Header) => boolean {
  const wanted = name.toLowerCase();
  return ([present]) => present.toLowerCase() === wanted;
}

function checked(name: string, bytes: Uint8Array): Header {
  const value = Buffer.from(bytes).toString("latin1");
  if (!TOKEN.test(name) || !VALUE.test(value)) throw witError({ tag: "invalid-syntax" });
  if (FORBIDDEN.test(name)) throw witError({ tag: "forbidden" });
  return [name, value];
}

function admitted(call: GuestCall, kept: readonly Header[], added: Header[]): Header[] {
  const size = sizeOf(kept) + sizeOf(added);
  call.chargeBytes(size);
  if (size > MAX_NET_HEADER_BYTES) {
    call.warn(`It gave a request over ${MAX_NET_HEADER_BYTES / 1024} KiB of headers. Send fewer.`);
    throw witError({ tag: "forbidden" });
  }
  call.reserve(sizeOf(added));
  return [...kept, ...added];
}

function sizeOf(headers: readonly Header[]): number {
  return headers.reduce((size, [name, value]) => size + BYTES_PER_FIELD + name.length + value.length, 0);
}
