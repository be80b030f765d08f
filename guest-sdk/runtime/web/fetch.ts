import { type HttpRequest, type HttpResponse, send } from "../http.js";
import { missing, withGaps } from "../node/missing.js";
import { decodeUtf8, encodeUtf8 } from "../utf8.js";
import { type AbortSignal, timeoutError } from "./abort.js";
import { viewAsBytes } from "./text-coding.js";

type HeadersInit = Iterable<[string, string]> | Record<string, string>;

interface RequestInit {
  method?: string;
  headers?: HeadersInit;
  body?: unknown;
  redirect?: string;
  signal?: AbortSignal;
}

const MAX_REDIRECTS = 20;
const ORIGIN = /^[^/]*\/\/[^/?#]*/;

/** The request is sent, and its whole response read, before this returns. Each redirect needs its own grant. */
export async function fetch(input: unknown, init: RequestInit = {}): Promise<Response> {
  init.signal?.throwIfAborted();
  const headers = new Headers(init.headers);
  const body = bodyOf(init.body, headers);
  const method = (init.method ?? "GET").toUpperCase();
  let request: HttpRequest = { url: String(input), method, body, headers: [...headers] };
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const answer = sendOrFail({ ...request, timeoutMs: init.signal?.timeoutMs });
    const response = Object.assign(new Response(answer.body, answer), { url: request.url, redirected: hops > 0 });
    const location = [301, 302, 303, 307, 308].includes(answer.status) && response.headers.get("location");
    if (!location || init.redirect === "manual") return response;
    if (init.redirect === "error") break;
    request = redirected(request, answer.status, location);
  }
  throw new TypeError("fetch failed", { cause: new Error("unexpected redirect") });
}

export class Headers {
  readonly #values = new Map<string, string>();

  constructor(init: HeadersInit = []) {
    for (const [name, value] of Symbol.iterator in init ? init : Object.entries(init)) this.append(name, value);
  }

  append(name: string, value: string): void {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
  }

  set(name: string, value: string): void {
    this.#values.set(name.toLowerCase(), String(value).trim());
  }

  get(name: string): string | null {
    return this.#values.get(name.toLowerCase()) ?? null;
  }

  has(name: string): boolean {
    return this.#values.has(name.toLowerCase());
  }

  delete(name: string): void {
    this.#values.delete(name.toLowerCase());
  }

  forEach(visit: (value: string, name: string) => void): void {
    this.#values.forEach(visit);
  }

  keys(): Iterable<string> {
    return this.#values.keys();
  }

  values(): Iterable<string> {
    return this.#values.values();
  }

  entries(): IterableIterator<[string, string]> {
    return this.#values.entries();
  }

  [Symbol.iterator](): IterableIterator<[string, string]> {
    return this.entries();
  }
}

export class Response {
  readonly status: number;
  readonly ok: boolean;
  readonly statusText: string;
  readonly headers: Headers;
  readonly #body: Uint8Array;

  constructor(body?: unknown, { status = 200, headers }: { status?: number; headers?: HeadersInit } = {}) {
    this.status = status;
    this.ok = status >= 200 && status < 300;
    // wasi:http carries no reason phrase.
    this.statusText = status === 200 ? "OK" : "";
    this.headers = new Headers(headers);
    this.#body = bodyOf(body, this.headers) ?? new Uint8Array();
  }

  async text(): Promise<string> {
    return decodeUtf8(this.#body).replace(/^\ufeff/, "");
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  async bytes(): Promise<Uint8Array> {
    return this.#body.slice();
  }

  async arrayBuffer(): Promise<ArrayBufferLike> {
    return this.#body.slice().buffer;
  }

  clone(): this {
    return this;
  }
}

withGaps("Response", Response.prototype, "blob body formData");
withGaps("Response", Response, "error json redirect");

function bodyOf(body: unknown, headers: Headers): Uint8Array | undefined {
  if (body === undefined || body === null) return undefined;
  if (body instanceof ArrayBuffer || ArrayBuffer.isView(body)) return viewAsBytes(body);
  if (Symbol.asyncIterator in Object(body)) throw missing("a stream as a body");
  const isForm = Object.prototype.toString.call(body) === "[object URLSearchParams]";
  const type = isForm ? "application/x-www-form-urlencoded" : "text/plain";
  if (!headers.has("content-type")) headers.set("content-type", `${type};charset=UTF-8`);
  return encodeUtf8(String(body));
}

function sendOrFail(request: HttpRequest): HttpResponse {
  try {
    return send(request);
  } catch (cause) {
    const { code, message } = cause as Error & { code?: string };
    if (code === undefined) throw cause;
    if (request.timeoutMs !== undefined && code.endsWith("timeout")) throw timeoutError();
    throw new TypeError(`fetch failed: ${message}`, { cause });
  }
}

function redirected(request: HttpRequest, status: number, location: string): HttpRequest {
  const origin = ORIGIN.exec(request.url)?.[0] ?? "";
  const url = absolute(location, origin, request.url.slice(origin.length).replace(/[?#].*/, ""));
  const keepsBody = status >= 307 || (status !== 303 && request.method !== "POST");
  const isSameOrigin = ORIGIN.exec(url)?.[0] === origin;
  const headers = request.headers
    .filter(([name]) => isSameOrigin || !/^(authorization|cookie|proxy-authorization)$/.test(name))
    .filter(([name]) => keepsBody || !name.startsWith("content-"));
  return keepsBody ? { ...request, url, headers } : { url, headers, method: "GET" };
}

function absolute(location: string, origin: string, path: string): string {
  if (/^[a-z][a-z\d+.-]*:/i.test(location)) return location;
  if (location.startsWith("//")) return origin.replace(/\/\/.*/, "") + location;
  if (location.startsWith("/")) return origin + location;
  return origin + (location.startsWith("?") ? path : path.replace(/\/?[^/]*$/, "/")) + location;
}
