import outgoing from "wasi:http/outgoing-handler@0.2.12";
import types from "wasi:http/types@0.2.12";
import { HostError } from "../host-error.js";
import type { ErrorCode, HeaderError } from "../wasi.generated.js";
import { needCall } from "./call.js";
import { readToEnd, writeAll } from "./streams.js";
import { decodeLatin1, encodeUtf8 } from "./utf8.js";
import { drop, type Handle, payloadOf, using, witString } from "./wit.js";

export interface HttpRequest {
  method: string;
  url: string;
  headers: [string, string][];
  body?: Uint8Array;
  timeoutMs?: number;
}

export interface HttpResponse {
  status: number;
  headers: [string, string][];
  body: Uint8Array;
}

const METHODS = /^(get|head|post|put|delete|connect|options|trace|patch)$/i;
/** The host sets these itself. */
const HOP_HEADERS = /^(host|connection|keep-alive|transfer-encoding|content-length|upgrade|te)$/i;
/** Only splits. The host checks the parts, and it alone decides where a request may go. */
const URL_PARTS = /^(https?):\/\/([^/?#\\]+)([^#]*)/i;

/** Sends a request over wasi:http, and waits for the whole response. Throws a `HostError`, with the WIT's `code`. */
export function send(request: HttpRequest): HttpResponse {
  needCall("fetch");
  const [, scheme, authority, path = ""] = URL_PARTS.exec(witString(request.url).trim()) ?? [];
  if (!scheme || !authority) throw new TypeError(`Failed to parse URL from ${request.url}`);
  try {
    return using(start(request, scheme, authority, path), (future) => {
      using(future.subscribe(), (pollable) => pollable.block());
      const result = future.get().val;
      if (result.tag === "err") throw { payload: result.val };
      return using(result.val, readResponse);
    });
  } catch (error) {
    const payload = payloadOf<ErrorCode | HeaderError | string>(error);
    if (!(error instanceof Object && "payload" in error)) throw error;
    if (typeof payload === "object" && payload) throw Object.assign(failure(authority, payload), { code: payload.tag });
    const code = typeof payload === "string" ? String(error) : "invalid request";
    throw Object.assign(new HostError("failed", `The request to ${authority} failed (${code}).`), { code });
  }
}

function start({ method, headers, body, timeoutMs }: HttpRequest, scheme: string, authority: string, path: string) {
  const fields = headers
    .filter(([name]) => !HOP_HEADERS.test(name))
    .map(([name, value]) => [witString(name), encodeUtf8(value)]);
  const request = new types.OutgoingRequest(types.Fields.fromList(fields));
  let outgoingBody: Handle;
  try {
    request.setMethod(METHODS.test(method) ? { tag: method.toLowerCase() } : { tag: "other", val: witString(method) });
    request.setScheme({ tag: scheme.toUpperCase() });
    request.setAuthority(authority);
    request.setPathWithQuery(path.replace(/^(?!\/)/, "/").replace(/[^!-~]+|["<>`]/g, encodeURIComponent));
    outgoingBody = request.body();
  } catch (error) {
    drop(request);
    throw error;
  }
  let future: Handle;
  try {
    future = outgoing.handle(request, timeoutMs === undefined ? undefined : optionsWith(timeoutMs));
    if (body?.length) writeAll(outgoingBody.write(), body);
  } catch (error) {
    drop(outgoingBody);
    if (future) drop(future);
    throw error;
  }
  types.OutgoingBody.finish(outgoingBody, undefined);
  return future;
}

function optionsWith(timeoutMs: number): Handle {
  const options = new types.RequestOptions();
  const nanoseconds = BigInt(Math.ceil(timeoutMs * 1e6));
  options.setConnectTimeout(nanoseconds);
  options.setFirstByteTimeout(nanoseconds);
  return options;
}

function readResponse(response: Handle): HttpResponse {
  const fields: [string, Uint8Array][] = using(response.headers(), (headers) => headers.entries());
  return {
    status: response.status(),
    headers: fields.map(([name, value]) => [name.toLowerCase(), decodeLatin1(value)]),
    body: using(response.consume(), (body) => readToEnd(body.stream())),
  };
}

function failure(authority: string, code: ErrorCode | HeaderError): HostError {
  const { tag } = code;
  if (tag === "HTTP-request-denied" || tag === "destination-IP-prohibited") {
    return new HostError("refused", `It may not reach ${authority}. That takes a "net" grant for the host.`);
  }
  const cause = "val" in code && typeof code.val === "string" ? code.val : tag;
  return new HostError(tag.endsWith("-size") ? "limit" : "failed", `The request to ${authority} failed (${cause}).`);
}
