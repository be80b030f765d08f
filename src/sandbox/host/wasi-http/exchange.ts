import type { ErrorCode } from "../../../../guest-sdk/wasi.generated.js";
import type { HttpResponse, Timeouts } from "../../../system/net/client.js";
import type { GuestCall } from "../../guest-call.js";
import { HostError } from "../../host-error.js";
import type { AnswerTo, Arguments } from "../../requests.js";
import { witError } from "../wasi/resource.js";
import { named } from "./fields.js";
import { OutgoingBody, type Outline, wordOf } from "./outgoing.js";

/** A response, or an `error-code`. */
export type Answer = { response: HttpResponse } | { error: ErrorCode };

const ERROR_CODES: [RegExp, ErrorCode["tag"]][] = [
  [/^grant$/, "HTTP-request-denied"],
  [/^address$/, "destination-IP-prohibited"],
  [/^size$/, "HTTP-response-body-size"],
  [/^url$/, "HTTP-request-URI-invalid"],
  [/^(ENOTFOUND|EAI_)/, "destination-not-found"],
  [/UNREACH$/, "destination-IP-unroutable"],
  [/^ECONNREFUSED$/, "connection-refused"],
  [/^(ECONNRESET|EPIPE)$/, "connection-terminated"],
  [/^ETIMEDOUT$/, "connection-timeout"],
  [/CERT|SIGNATURE/, "TLS-certificate-error"],
  [/^EPROTO$|TLS|SSL/, "TLS-protocol-error"],
  [/^HPE_/, "HTTP-protocol-error"],
];

/** Failures that are Barbless's doing, which the user hears of whatever the guest makes of them. */
const REFUSALS = new Set(["grant", "address", "size"]);

const isLength = named("content-length");

/** One request, which leaves as soon as its body is whole, and the answer to it. */
export class Exchange {
  readonly #call: GuestCall;
  readonly #outline: Outline;
  readonly #request: Arguments<"request">[0];
  #answer?: Answer;

  constructor(call: GuestCall, outline: Outline, timeouts: Timeouts) {
    const { authority, pathWithQuery = "", draft } = outline;
    const method = wordOf(outline.method).toUpperCase();
    const scheme = outline.scheme ? wordOf(outline.scheme).toLowerCase() : "https";
    if (method === "CONNECT") throw witError({ tag: "HTTP-request-method-invalid" });
    if (!authority || (scheme !== "http" && scheme !== "https")) throw witError({ tag: "HTTP-request-URI-invalid" });

    const headers = outline.headers.filter((header) => !isLength(header));
    this.#call = call;
    this.#outline = outline;
    this.#request = { url: `${scheme}://${authority}${pathWithQuery}`, method, headers, timeouts };
    if (draft?.state === "writing") draft.onFinish = () => this.answer();
    else this.answer();
  }

  /** `undefined` while the guest is still writing the body. */
  answer(): Answer | undefined {
    this.#answer ??= this.#advance();
    return this.#answer;
  }

  #advance(): Answer | undefined {
    const { draft, headers } = this.#outline;
    if (!draft) return this.#send();
    if (draft.state === "tooLarge") return { error: OutgoingBody.TOO_LARGE };
    // A server answers once it has the bytes that were announced, so some guests never finish the body.
    const isWhole = draft.state === "finished" || headers.find(isLength)?.[1] === String(draft.size);
    if (isWhole) return this.#send(draft.size > 0 ? new Uint8Array(Buffer.concat(draft.chunks)) : undefined);
    return draft.state === "abandoned" ? internalError("The request's body was dropped unfinished.") : undefined;
  }

  #send(body?: Uint8Array): Answer {
    let answer: AnswerTo<"request">;
    try {
      answer = this.#call.ask("request", { ...this.#request, body });
    } catch (error) {
      if (error instanceof HostError) return internalError(error.message);
      throw error;
    }
    if ("status" in answer) {
      this.#call.reserve(answer.body.length + answer.headers.flat().join("").length);
      return { response: answer };
    }
    const { code, sentence } = answer;
    if (REFUSALS.has(code)) this.#call.warn(sentence);
    const tag = ERROR_CODES.find(([codes]) => codes.test(code))?.[1];
    return tag ? { error: { tag } as ErrorCode } : internalError(sentence);
  }
}

function internalError(sentence: string): Answer {
  return { error: { tag: "internal-error", val: sentence } };
}
