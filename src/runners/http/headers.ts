import { validateHeaderName } from "node:http";
import type { Hook, HttpHandler } from "../../config/hook.js";
import { InputError } from "../../system/errors.js";
import type { Header } from "../../system/net/client.js";
import type { Call } from "../runner.js";

/** The client works these out from the body. */
const FRAMING = new Set(["content-length", "transfer-encoding"]);
const MAX_LABEL_LENGTH = 200;

/** Headers that identify the event, then the handler's own, which win. */
export function headersFor({ name, handler }: Hook<HttpHandler>, { received, env }: Call): Header[] {
  const { agent, id } = received.event.session;
  const headers = new Map([
    ["content-type", "application/json"],
    ["accept", "application/json"],
    ["user-agent", "barbless"],
    ["x-barbless-event", label(received.name)],
    ["x-barbless-hook", label(name)],
    ["x-barbless-session", label(id)],
    ["x-barbless-agent", agent],
  ]);
  for (const [header, template] of Object.entries(handler.headers ?? {})) {
    checkName(header);
    const value = template.replace(/\$(?:\{([A-Z_]\w*)\}|([A-Z_]\w*))/gi, (_, braced, bare) => {
      const variable = braced ?? bare;
      return handler.allowedEnvVars?.includes(variable) ? (handler.env?.[variable] ?? env[variable] ?? "") : "";
    });
    // A token read from a file often ends in a line break, and no value may start a header of its own.
    if (!FRAMING.has(header.toLowerCase())) headers.set(header.toLowerCase(), asBytes(value.replace(/\p{Cc}/gu, "")));
  }
  return [...headers];
}

function checkName(header: string): void {
  try {
    validateHeaderName(header);
  } catch {
    throw new InputError(`${JSON.stringify(header)} can't be the name of a header. Correct it in "headers".`);
  }
}

/** Percent-encodes all but printable ASCII. */
function label(text: string): string {
  return asBytes(text.slice(0, MAX_LABEL_LENGTH)).replace(
    /[^ -$&-~]/g,
    (byte) => `%${Buffer.from(byte, "latin1").toString("hex").toUpperCase()}`,
  );
}

function asBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}
