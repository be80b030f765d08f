import { lookup } from "node:dns";
import { type ClientRequest, request as httpRequest, type IncomingMessage } from "node:http";
import type { LookupFunction } from "node:net";
import { causeOf, codeOf } from "../errors.js";
import { readUpTo } from "../read-stream.js";
import { MIB } from "../units.js";
import { type AddressPolicy, kindOf, mayConnect } from "./address-rule.js";
import { destinationOf, literalAddress } from "./host-pattern.js";

/** A name and a value, with one character for each byte. */
export type Header = [name: string, value: string];

/** How long each stage of a request may be silent, in milliseconds. */
export interface Timeouts {
  connect?: number;
  firstByte?: number;
  betweenBytes?: number;
}

export interface HttpRequest {
  url: URL;
  method: string;
  headers: Header[];
  body?: Uint8Array;
  policy: AddressPolicy;
  maxResponseBytes: number;
  timeouts?: Timeouts;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  headers: Header[];
  body: Uint8Array;
}

/** `code` is `address`, `size`, or the system's, such as `ECONNREFUSED`. No message holds a URL's path or password. */
export class NetError extends Error {
  constructor(
    readonly code: string,
    sentence: string,
  ) {
    super(sentence);
  }
}

/**
 * Makes one request, and follows no redirect. Each has a connection of its own, because a pooled one may have been
 * opened under another policy.
 */
export async function send(request: HttpRequest): Promise<HttpResponse> {
  const { url, method, body, signal, timeouts = {} } = request;
  const literal = literalAddress(url.hostname);
  // Node looks up only names.
  if (literal && !mayConnect(literal, destinationOf(url), request.policy)) throw prohibited(url, literal);
  const open = url.protocol === "https:" ? (await import("node:https")).request : httpRequest;

  let outgoing: ClientRequest | undefined;
  try {
    outgoing = open(url, { method, signal, agent: false, lookup: lookupWithin(request), timeout: timeouts.connect });
    for (const [name, value] of request.headers) outgoing.appendHeader(name, value);
    if (body) outgoing.setHeader("Content-Length", body.length);
    return await exchange(outgoing, request);
  } catch (error) {
    if (error instanceof NetError) throw error;
    throw new NetError(codeOf(error) ?? "", `The request to ${url.origin} failed (${causeOf(error)}).`);
  } finally {
    outgoing?.on("error", () => {}).destroy();
  }
}

function exchange(outgoing: ClientRequest, request: HttpRequest): Promise<HttpResponse> {
  const { url, body, timeouts = {} } = request;
  return new Promise((resolve, reject) => {
    outgoing.setTimeout(timeouts.firstByte ?? 0);
    outgoing.on("timeout", () => reject(new NetError("ETIMEDOUT", `${url.origin} did not answer in time.`)));
    outgoing.on("error", reject);
    outgoing.on("upgrade", (_, socket) => {
      socket.destroy();
      reject(new NetError("HPE_UPGRADE", `${url.origin} switched to another protocol.`));
    });
    outgoing.on("response", (incoming) => {
      outgoing.setTimeout(timeouts.betweenBytes ?? 0);
      readResponse(incoming, request).then(resolve, reject);
    });
    outgoing.end(body);
  });
}

async function readResponse(incoming: IncomingMessage, { url, maxResponseBytes }: HttpRequest): Promise<HttpResponse> {
  const body = await readUpTo(incoming, maxResponseBytes);
  if (body.length > maxResponseBytes) {
    throw new NetError("size", `The answer from ${url.origin} is over the limit of ${maxResponseBytes / MIB} MiB.`);
  }
  const headers = Object.entries(incoming.headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): Header => [name, value]),
  );
  // Buffer.concat may hand out a part of a shared pool, all of which would be copied to a worker.
  return { status: incoming.statusCode ?? 0, headers, body: new Uint8Array(body) };
}

/** The socket gets only addresses that have passed the rule, so a second DNS answer can't differ from the checked one. */
function lookupWithin({ url, policy }: HttpRequest): LookupFunction {
  return (hostname, options, done) => {
    lookup(hostname, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const allowed = found.filter(({ address }) => mayConnect(address, destinationOf(url), policy));
      const [first] = allowed;
      if (!first) done(prohibited(url, found[0]?.address ?? "0.0.0.0"), []);
      else if (options.all) done(null, allowed);
      else done(null, first.address, first.family);
    });
  };
}

function prohibited({ hostname }: URL, address: string): NetError {
  const kind = kindOf(address);
  const what = kind === "metadata" ? "link-local or cloud metadata" : kind;
  const cure =
    kind === "metadata"
      ? "Use another host."
      : `To allow it, add ${JSON.stringify(hostname)} to "allowedPrivateHosts" in your own Barbless config.`;
  return new NetError("address", `It may not reach ${hostname}, which has a ${what} address. ${cure}`);
}
