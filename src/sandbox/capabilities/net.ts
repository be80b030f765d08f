import { refusal } from "../../event/grants.js";
import { MAX_NET_BODY_BYTES } from "../../event/limits.js";
import { type Header, type HttpResponse, NetError, send, type Timeouts } from "../../system/net/client.js";
import { destinationOf, matchesHost } from "../../system/net/host-pattern.js";
import { plainLine } from "../../system/plain-text.js";
import type { CapabilityScope } from "./scope.js";

export interface GuestRequest {
  url: string;
  method: string;
  headers: Header[];
  body?: Uint8Array;
  timeouts: Timeouts;
}

/** `code` is `grant`, `url`, or a `NetError`'s. It is data, because wasi:http has finer errors than `host-error`. */
export interface RequestFailure {
  code: string;
  sentence: string;
}

const MAX_SHOWN_LENGTH = 260;

/** Makes one request to a granted host. Nothing is looked up or sent for any other. */
export async function request(
  { policy: { grants }, allowedPrivateHosts, signal }: CapabilityScope,
  { url: address, ...parts }: GuestRequest,
): Promise<HttpResponse | RequestFailure> {
  if (!URL.canParse(address)) return { code: "url", sentence: "It made a request to what is not a URL." };
  const url = new URL(address);
  const destination = destinationOf(url);
  if (!grants.net.some((pattern) => matchesHost(pattern, destination))) {
    const host = plainLine(url.host, MAX_SHOWN_LENGTH);
    return { code: "grant", sentence: refusal(`reach ${host}`, { net: [host] }) };
  }
  // Whoever approved a public name did not mean the servers on their own machine.
  const policy = { allowedPrivateHosts, loopback: "ownNames" } as const;
  try {
    return await send({ ...parts, url, policy, maxResponseBytes: MAX_NET_BODY_BYTES, signal });
  } catch (error) {
    if (error instanceof NetError) return { code: error.code, sentence: error.message };
    throw error;
  }
}
