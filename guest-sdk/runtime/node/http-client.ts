import { HostError } from "../../host-error.js";
import { send } from "../http.js";
import { queueTask } from "../jobs.js";
import { concatBytes } from "../utf8.js";
import { Buffer, bytesOf } from "./buffer.js";
import { Sink, Source } from "./pipes.js";

interface Options {
  protocol?: string;
  host?: string;
  hostname?: string;
  port?: number | string;
  path?: string;
  method?: string;
  auth?: string;
  headers?: Record<string, unknown>;
  timeout?: number;
}

const CODES: Record<string, string> = { "connection-refused": "ECONNREFUSED", "destination-not-found": "ENOTFOUND" };

/** The client half of `http` or `https`. A request leaves when it is ended. */
export function httpClient(protocol: string): object {
  const request = (...args: unknown[]): Sink => {
    const callback = args.find((arg) => typeof arg === "function") as (() => void) | undefined;
    const options = Object.assign({ protocol }, ...args.filter((arg) => arg !== callback).map(optionsOf));
    return callback ? startRequest(options).once("response", callback) : startRequest(options);
  };
  return { request, get: (...args: unknown[]) => request(...args).end(), Agent: class Agent {}, globalAgent: {} };
}

function optionsOf(arg: unknown): Options {
  if (typeof arg === "object" && !(arg && "href" in arg)) return arg as Options;
  const [, protocol, host, path] =
    /^(\w+:)\/\/([^/?#]*)([^#]*)/.exec(String((arg as { href?: string }).href ?? arg)) ?? [];
  if (!protocol) throw Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL" });
  return { protocol, host, path };
}

function startRequest({ protocol, host, hostname, port, path = "/", method = "GET", auth, ...rest }: Options): Sink {
  const chunks: Uint8Array[] = [];
  const headers = new Map<string, string>();
  let timeoutMs = rest.timeout;
  let isDestroyed = false;
  const request = Object.assign(new Sink((chunk) => chunks.push(bytesOf(chunk))), {
    setHeader: (name: string, value: unknown) => void headers.set(name.toLowerCase(), String(value)),
    getHeader: (name: string) => headers.get(name.toLowerCase()),
    setTimeout(ms: number, listener?: () => void): Sink {
      timeoutMs = ms;
      return listener ? request.once("timeout", listener) : request;
    },
    destroy(): Sink {
      isDestroyed = true;
      return request;
    },
    abort: (): unknown => request.destroy(),
  });
  for (const [name, value] of Object.entries(rest.headers ?? {})) request.setHeader(name, value);
  if (auth) request.setHeader("authorization", `Basic ${Buffer.from(auth).toString("base64")}`);

  return request.once("finish", () => {
    if (isDestroyed) return;
    const url = `${protocol}//${hostname ?? host ?? "localhost"}${port ? `:${port}` : ""}${path}`;
    try {
      const answer = send({
        method,
        url,
        headers: [...headers],
        body: concatBytes(chunks),
        timeoutMs: timeoutMs || undefined,
      });
      const fields = { statusCode: answer.status, statusMessage: "", headers: Object.fromEntries(answer.headers) };
      queueTask(() => request.emit("response", Object.assign(new Source(() => answer.body), fields)));
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      const tag = Reflect.get(error, "code");
      if (tag.endsWith("timeout")) request.emit("timeout");
      request.emit(
        "error",
        Object.assign(error, { code: CODES[tag] ?? (error.kind === "refused" ? "EACCES" : "ECONNRESET") }),
      );
    }
  });
}
