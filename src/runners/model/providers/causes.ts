// Why a maker gave no judgement, each with its cure.
import type { ModelMaker } from "../../../agents/running-rules.js";
import { causeOf, messageOf } from "../../../system/errors.js";
import { asObject } from "../../../system/json.js";
import { plainLine } from "../../../system/plain-text.js";
import type { Environment } from "../../../system/user-folders.js";
import { tokenOf, variableOf } from "./route.js";

export const OUT_OF_TOKENS: string =
  'Its model reached its limit on tokens (max_tokens) before it had answered. Ask for a shorter answer, or set "model".';

export const EVENT_TOO_LONG: string = `The event filled its model's context window. Narrow its matcher, or set "model".`;

export function refused(words?: string | null): string {
  const said = words ? ` (${plainLine(words, 200)})` : "";
  return `Its model refused to judge the event${said}. Reword the prompt, or set "model".`;
}

/** An answer with a status of 2xx, and without what the API promises. A gateway may send its error so. */
export class EmptyAnswer extends Error {
  constructor(lacking: string, body: unknown) {
    const { error } = asObject(body);
    const said = asObject(error).message ?? error;
    super(`the server's answer had no ${lacking}${typeof said === "string" ? `: ${said}` : ""}`);
  }
}

/** What both SDKs' errors have. There is no `status` if the connection failed. */
export interface RequestError {
  status?: number;
  headers?: Headers;
  cause?: unknown;
}

export function describeFailure(error: unknown, model: string, maker: ModelMaker, env: Environment): string {
  let root = error;
  while ((root as RequestError)?.cause) root = (root as RequestError).cause;
  const what = root === error ? messageOf(error) : `${messageOf(error)} ${causeOf(root)}`;
  return `Asking ${model} failed (${plainLine(what, 300)}). ${cureFor(error, maker, env)}`;
}

function cureFor(error: unknown, maker: ModelMaker, env: Environment): string {
  const { status, cause } = error as RequestError;
  const address = variableOf(maker, "BASE_URL");
  if (status === undefined) return cause ? `Check the network, and ${address}.` : `Check the server, and ${address}.`;
  if (status === 401 || status === 403) {
    return `Check ${variableOf(maker, tokenOf(maker, env) ? "AUTH_TOKEN" : "API_KEY")}.`;
  }
  if (status === 429) return "The account has hit its rate limit or its quota. Wait, or raise that limit.";
  if (status === 402) return "Check the account's credit.";
  if (status === 404) return `Check "model", and ${address}.`;
  if (status === 413) return "The event is too large for it. Narrow the hook's matcher.";
  return status >= 500 || status === 408 ? "The server is down or overloaded. Try later." : 'Check "model".';
}
