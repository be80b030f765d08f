import type { ErrorCode, Method, Scheme } from "../../../../guest-sdk/wasi.generated.js";
import { MAX_NET_BODY_BYTES } from "../../../event/limits.js";
import type { Header, Timeouts } from "../../../system/net/client.js";
import { MAX_TIMER_MS, MIB } from "../../../system/units.js";
import type { GuestCall } from "../../guest-call.js";
import { STREAM_CLOSED, streamFailure } from "../wasi/io-error.js";
import { OutputStream } from "../wasi/io-streams.js";
import { Resource, witError } from "../wasi/resource.js";
import { Fields, TOKEN } from "./fields.js";

const BYTES_PER_CHUNK = 128;

// Neither can hold what would end it early in a URL, and so move the request to another host.
const AUTHORITY = /^[\w.:[\]-]{1,260}$/;
const PATH_WITH_QUERY = /^(?:[/?][^\s\p{Cc}]{0,16384})?$/u;
const MAX_WORD_LENGTH = 32;

/** A request's body as it is written. Its `outgoing-body` and the exchange that waits for it share this. */
export interface Draft {
  chunks: Uint8Array[];
  size: number;
  state: "writing" | "finished" | "abandoned" | "tooLarge";
  onFinish?: () => void;
}

/** What the guest has said of a request. */
export interface Outline {
  method: Method;
  scheme?: Scheme;
  authority?: string;
  pathWithQuery?: string;
  headers: Header[];
  /** Absent if the guest never asked for the body. */
  draft?: Draft;
}

/** `outgoing-request` of `wasi:http/types`. */
export class OutgoingRequest extends Resource {
  readonly #outline: Outline;

  constructor(call: GuestCall, headers: Fields) {
    super(call);
    this.#outline = { method: { tag: "get" }, headers: headers.take() };
  }

  body(): OutgoingBody {
    ensure(!this.#outline.draft);
    this.#outline.draft = { chunks: [], size: 0, state: "writing" };
    return new OutgoingBody(this.call, this.#outline.draft);
  }

  method(): Method {
    return this.#outline.method;
  }

  setMethod(method: Method): void {
    ensure(isWord(method));
    this.#outline.method = method;
  }

  pathWithQuery(): string | undefined {
    this.call.chargeBytes(this.#outline.pathWithQuery?.length ?? 0);
    return this.#outline.pathWithQuery;
  }

  setPathWithQuery(pathWithQuery?: string): void {
    ensure(PATH_WITH_QUERY.test(pathWithQuery ?? ""));
    this.call.reserve(pathWithQuery?.length ?? 0);
    this.#outline.pathWithQuery = pathWithQuery;
  }

  scheme(): Scheme | undefined {
    return this.#outline.scheme;
  }

  setScheme(scheme?: Scheme): void {
    ensure(!scheme || isWord(scheme));
    this.#outline.scheme = scheme;
  }

  authority(): string | undefined {
    return this.#outline.authority;
  }

  setAuthority(authority?: string): void {
    ensure(authority === undefined || AUTHORITY.test(authority));
    this.#outline.authority = authority;
  }

  headers(): Fields {
    return new Fields(this.call, this.#outline.headers, false);
  }

  /** For the host, when the guest gives its handle away. */
  take(): Outline {
    this[Symbol.dispose]();
    return this.#outline;
  }
}

/** `outgoing-body` of `wasi:http/types`. Trailers are not sent. */
export class OutgoingBody extends Resource {
  static readonly TOO_LARGE: ErrorCode = { tag: "HTTP-request-body-size", val: undefined };
  readonly #draft: Draft;
  #hasStream = false;

  constructor(call: GuestCall, draft: Draft) {
    super(call, () => {
      if (draft.state === "writing") draft.state = "abandoned";
    });
    this.#draft = draft;
  }

  write(): OutputStream {
    ensure(!this.#hasStream);
    this.#hasStream = true;
    return new OutputStream(this.call, { write: (bytes) => this.#append(bytes) });
  }

  static finish(body: OutgoingBody, trailers?: Fields): void {
    const draft = body.#draft;
    if (draft.state === "writing") draft.state = "finished";
    body[Symbol.dispose]();
    trailers?.take();
    if (draft.state === "tooLarge") throw witError(OutgoingBody.TOO_LARGE);
    draft.onFinish?.();
  }

  #append(bytes: Uint8Array): void {
    const draft = this.#draft;
    if (draft.state !== "writing") throw STREAM_CLOSED;
    if (draft.size + bytes.length > MAX_NET_BODY_BYTES) {
      const sentence = `It gave a request a body of over ${MAX_NET_BODY_BYTES / MIB} MiB. Send less.`;
      draft.state = "tooLarge";
      this.call.warn(sentence);
      throw streamFailure(this.call, sentence, OutgoingBody.TOO_LARGE);
    }
    this.call.reserve(BYTES_PER_CHUNK + bytes.length);
    draft.chunks.push(bytes.slice());
    draft.size += bytes.length;
  }
}

/** `request-options` of `wasi:http/types`. Durations are in nanoseconds. */
export class RequestOptions extends Resource {
  #connect?: bigint;
  #firstByte?: bigint;
  #betweenBytes?: bigint;

  connectTimeout(): bigint | undefined {
    return this.#connect;
  }

  setConnectTimeout(duration?: bigint): void {
    this.#connect = duration;
  }

  firstByteTimeout(): bigint | undefined {
    return this.#firstByte;
  }

  setFirstByteTimeout(duration?: bigint): void {
    this.#firstByte = duration;
  }

  betweenBytesTimeout(): bigint | undefined {
    return this.#betweenBytes;
  }

  setBetweenBytesTimeout(duration?: bigint): void {
    this.#betweenBytes = duration;
  }

  /** For the host, when the guest gives its handle away. */
  take(): Timeouts {
    this[Symbol.dispose]();
    const ms = (duration?: bigint): number | undefined =>
      duration ? Math.min(Math.ceil(Number(BigInt.asUintN(64, duration)) / 1e6), MAX_TIMER_MS) : undefined;
    return { connect: ms(this.#connect), firstByte: ms(this.#firstByte), betweenBytes: ms(this.#betweenBytes) };
  }
}

/** A method or a scheme as text. */
export function wordOf(word: Method | Scheme): string {
  return word.tag === "other" ? word.val : word.tag;
}

function isWord(variant: Method | Scheme): boolean {
  return wordOf(variant).length <= MAX_WORD_LENGTH && TOKEN.test(wordOf(variant));
}

/** Fails a function whose error has no payload. */
export function ensure(condition: boolean): void {
  if (!condition) throw witError(undefined);
}
