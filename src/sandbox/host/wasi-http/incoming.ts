import type { ErrorCode } from "../../../../guest-sdk/wasi.generated.js";
import type { HttpResponse } from "../../../system/net/client.js";
import type { GuestCall } from "../../guest-call.js";
import { Pollable } from "../wasi/io-poll.js";
import { InputStream } from "../wasi/io-streams.js";
import { Resource } from "../wasi/resource.js";
import type { Exchange } from "./exchange.js";
import { Fields } from "./fields.js";
import { ensure } from "./outgoing.js";

const NEVER = 2n ** 63n;
const ALREADY_TAKEN = { tag: "err" } as const;

type Ok<Value> = { tag: "ok"; val: Value };
/** What a future gives, once. */
type Taken<Value> = Ok<Ok<Value> | { tag: "err"; val: ErrorCode }> | typeof ALREADY_TAKEN;

/** `future-incoming-response` of `wasi:http/types`. */
export class FutureIncomingResponse extends Resource {
  readonly #exchange: Exchange;
  #isTaken = false;

  constructor(call: GuestCall, exchange: Exchange) {
    super(call);
    this.#exchange = exchange;
  }

  subscribe(): Pollable {
    const exchange = this.#exchange;
    return new Pollable(this.call, () => (exchange.answer() ? 0n : NEVER));
  }

  get(): Taken<IncomingResponse> | undefined {
    if (this.#isTaken) return ALREADY_TAKEN;
    const answer = this.#exchange.answer();
    if (!answer) return undefined;
    this.#isTaken = true;
    return ok(
      "error" in answer ? { tag: "err", val: answer.error } : ok(new IncomingResponse(this.call, answer.response)),
    );
  }
}

/** `incoming-response` of `wasi:http/types`. */
export class IncomingResponse extends Resource {
  readonly #response: HttpResponse;
  #isConsumed = false;

  constructor(call: GuestCall, response: HttpResponse) {
    super(call);
    this.#response = response;
  }

  status(): number {
    return this.#response.status;
  }

  headers(): Fields {
    return new Fields(this.call, this.#response.headers, false);
  }

  consume(): IncomingBody {
    ensure(!this.#isConsumed);
    this.#isConsumed = true;
    return new IncomingBody(this.call, this.#response.body);
  }
}

/** `incoming-body` of `wasi:http/types`. */
export class IncomingBody extends Resource {
  #unread: Uint8Array;
  #hasStream = false;

  constructor(call: GuestCall, bytes: Uint8Array) {
    super(call);
    this.#unread = bytes;
  }

  stream(): InputStream {
    ensure(!this.#hasStream);
    this.#hasStream = true;
    return new InputStream(this.call, (maxBytes) => {
      if (this.#unread.length === 0) return undefined;
      const bytes = this.#unread.subarray(0, maxBytes);
      this.#unread = this.#unread.subarray(bytes.length);
      return bytes;
    });
  }

  static finish(body: IncomingBody): FutureTrailers {
    body[Symbol.dispose]();
    return new FutureTrailers(body.call);
  }
}

/** `future-trailers` of `wasi:http/types`. Trailers are not passed on. */
export class FutureTrailers extends Resource {
  #isTaken = false;

  subscribe(): Pollable {
    return new Pollable(this.call);
  }

  get(): Taken<undefined> {
    if (this.#isTaken) return ALREADY_TAKEN;
    this.#isTaken = true;
    return ok(ok(undefined));
  }
}

function ok<const Value>(val: Value): Ok<Value> {
  return { tag: "ok", val };
}
