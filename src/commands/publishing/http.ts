import { codeOf, InputError, messageOf } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { readUpTo } from "../../system/read-stream.js";
import { MIB } from "../../system/units.js";

export const DOWNLOAD_TIMEOUT_MS: number = 120_000;
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Request {
  method?: string;
  headers?: Record<string, string>;
  body?: Uint8Array | URLSearchParams;
  /** Sent to the origin of the first URL, and to no other. */
  authorization?: string;
}

/** Sends a request and follows its redirects. The response's `url` is where it ended. */
export async function send(start: URL, { method = "GET", headers, body, authorization }: Request): Promise<Response> {
  const signal = AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS);
  let url = checkedUrl(start.href, start);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const isHome = url.origin === start.origin;
    if (!isHome && body) throw new InputError(`${start.host} sent an upload or a login on to ${url.host}. Refused.`);
    const response = await fetch(url, {
      method,
      headers: { "user-agent": "barbless", ...headers, ...(isHome && authorization ? { authorization } : {}) },
      body: body as BodyInit | undefined,
      redirect: "manual",
      signal,
    }).catch((error: unknown) => {
      throw new InputError(`${url.host} can't be reached (${networkCause(error)}). Check the address and the network.`);
    });
    const location = response.headers.get("location");
    if (!location || !REDIRECTS.includes(response.status)) return response;
    await response.body?.cancel();
    url = checkedUrl(location, url);
  }
  throw new InputError(`${start.host} redirected more than ${MAX_REDIRECTS} times. Check the address.`);
}

/** The URL that a server at `base` names. It must be https, unless both are on this machine. */
export function checkedUrl(text: string, base: URL): URL {
  if (!URL.canParse(text, base)) throw new InputError(`${base.host} named an address that is no URL.`);
  const url = new URL(text, base);
  if (url.username || url.password) {
    throw new InputError(`The address on ${url.host} holds a user name or a password. Leave them out.`);
  }
  if (isLoopback(url) && !isLoopback(base)) throw new InputError(`${base.host} pointed to this machine. Refused.`);
  if (url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url))) return url;
  throw new InputError(`${url.protocol}//${url.host} is not https. Plain http is only for this machine's loopback.`);
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127\.\d+\.\d+\.\d+$/.test(hostname);
}

/** A response's whole body, in memory, so that a broken download leaves nothing behind. */
export async function readBody(response: Response, maxBytes: number, what: string): Promise<Buffer> {
  const tooLarge = new InputError(`${what} is larger than the limit of ${maxBytes / MIB} MiB.`);
  if (Number(response.headers.get("content-length")) > maxBytes) {
    await response.body?.cancel();
    throw tooLarge;
  }
  if (!response.body) return Buffer.of();
  const body = await readUpTo(response.body as AsyncIterable<Uint8Array>, maxBytes).catch((error: unknown) => {
    throw new InputError(`The download of ${what} broke off (${networkCause(error)}). Try again.`);
  });
  if (body.length > maxBytes) throw tooLarge;
  return body;
}

function networkCause(error: unknown): string {
  const cause = (error as Error).cause ?? error;
  return plainLine(messageOf(cause) || (codeOf(cause) ?? "no answer"), 200);
}
