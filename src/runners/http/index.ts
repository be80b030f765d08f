import { forEachEditedFile, payloadFor, readReply } from "../../agents/index.js";
import { PROFILES } from "../../agents/profiles.js";
import type { Hook, HttpHandler } from "../../config/hook.js";
import type { Agent } from "../../event/agent.js";
import type { Received } from "../../event/event.js";
import { MAX_OUTPUT_BYTES } from "../../event/limits.js";
import type { RunResult } from "../../event/outcome.js";
import { parseObject } from "../../system/json.js";
import { type HttpResponse, NetError, send } from "../../system/net/client.js";
import { plainLine } from "../../system/plain-text.js";
import type { Call, Runner } from "../runner.js";
import { withinTimeout } from "../within-timeout.js";
import { headersFor } from "./headers.js";
import { urlFor } from "./url.js";

const EXCERPT_LENGTH = 120;

/** Posts the event to the hook's URL, and reads the answer by the rules of the hook's own agent. */
export const runHttp: Runner<HttpHandler> = (hook, call) =>
  withinTimeout(hook, call, (signal) =>
    forEachEditedFile(hook.dialect, call.received, (received) => post(hook, { ...call, received }, signal)),
  );

async function post(hook: Hook<HttpHandler>, call: Call, signal: AbortSignal): Promise<RunResult> {
  const url = urlFor(hook, call);
  try {
    const response = await send({
      url,
      method: "POST",
      headers: headersFor(hook, call),
      body: Buffer.from(payloadFor(hook.dialect, call.received, hook.eventKey)),
      policy: { allowedPrivateHosts: call.surroundings.settings.allowedPrivateHosts, loopback: "anyName" },
      maxResponseBytes: MAX_OUTPUT_BYTES,
      signal,
    });
    return readResponse(response, url, hook.dialect, call.received);
  } catch (error) {
    if (!(error instanceof NetError) || error.code === "address" || signal.aborted) throw error;
    if (error.code === "size") return { status: "limit", detail: `${error.message} Have the server answer less.` };
    return { status: "failed", detail: `${error.message} Check the server, and the hook's "url".` };
  }
}

function readResponse({ status, body }: HttpResponse, { origin }: URL, dialect: Agent, received: Received): RunResult {
  const text = new TextDecoder().decode(body).trim();
  const isJson = parseObject(text) !== undefined;
  const { ignoresPlainText, objectsOnAnyStatus } = PROFILES[dialect].running.http;
  const read = (stdout: string): RunResult => readReply(dialect, { exitCode: 0, stdout, stderr: "" }, received);

  if (status >= 200 && status < 300) {
    if (isJson) return read(text);
    // An answer that begins as JSON was meant for a verdict, and is broken.
    if (text === "" || (ignoresPlainText && !text.startsWith("{"))) return read("");
    const excerpt = JSON.stringify(plainLine(text.slice(0, 2 * EXCERPT_LENGTH), EXCERPT_LENGTH));
    return { status: "failed", detail: `${origin} answered ${excerpt}. Have it answer a JSON object, or nothing.` };
  }
  if (isJson && objectsOnAnyStatus && received.event.kind === "preToolUse") {
    const result = read(text);
    if (result.verdict?.decision === "deny" || result.verdict?.decision === "ask") return result;
  }
  const cure =
    status >= 300 && status < 400
      ? 'Redirects are not followed: put the final address in "url".'
      : "Only an answer with a 2xx status counts. Check the server.";
  return { status: "failed", detail: `${origin} answered with status ${status}. ${cure}` };
}
