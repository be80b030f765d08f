import { setTimeout as sleep } from "node:timers/promises";
import type { ModelMaker } from "../../../agents/running-rules.js";
import type { Hook, ModelHandler } from "../../../config/hook.js";
import type { Agent } from "../../../event/agent.js";
import type { Environment } from "../../../system/user-folders.js";
import type { ModelFunction, ModelReply, ModelRequest } from "../model-function.js";
import { describeFailure, type RequestError } from "./causes.js";
import { routeOf, tokenOf, variableOf } from "./route.js";

/** Asks the maker that the hook means. Keys come from the caller's environment, which is not always this process's. */
export function defaultModel(
  hook: Hook<ModelHandler>,
  caller: Agent,
  env: Environment,
): ModelFunction | { unavailable: string } {
  const route = routeOf(hook, caller, env);
  if ("unavailable" in route) return route;
  const { maker, model } = route;
  // The SDKs' own retries may wait past the hook's time, which would hide the cause behind a timeout.
  const lastRetryAt = performance.now() + hook.timeoutMs / 2;
  return async (request) => {
    for (let retries = 0; ; retries++) {
      try {
        return await ask(maker, { ...request, model }, env);
      } catch (error) {
        const waitMs = retryAfterMs(error as RequestError, retries);
        if (performance.now() + waitMs > lastRetryAt) throw new Error(describeFailure(error, model, maker, env));
        await sleep(waitMs, undefined, { signal: request.signal });
      }
    }
  };
}

const MAX_RETRIES = 2;

function retryAfterMs({ status, headers, cause }: RequestError, retries: number): number {
  const mayPass = status === undefined ? cause !== undefined : status >= 500 || [408, 409, 429].includes(status);
  if (!mayPass || retries >= MAX_RETRIES) return Number.POSITIVE_INFINITY;
  return Number(headers?.get("retry-after")) * 1000 || 500 * 2 ** retries;
}

async function ask(
  maker: ModelMaker,
  request: ModelRequest & { model: string },
  env: Environment,
): Promise<ModelReply> {
  const authToken = tokenOf(maker, env);
  const options = {
    // An SDK refuses to have both.
    ...(authToken ? { authToken } : { apiKey: env[variableOf(maker, "API_KEY")] }),
    baseURL: env[variableOf(maker, "BASE_URL")] || maker.url,
    defaultHeaders: customHeaders(
      env[variableOf(maker, "CUSTOM_HEADERS")],
      process.env[`${maker.api.toUpperCase()}_CUSTOM_HEADERS`],
    ),
    logLevel: "off",
    maxRetries: 0,
    fetchOptions: { redirect: "error" },
  } as const;
  return maker.api === "anthropic"
    ? (await import("./anthropic.js")).askAnthropic(request, options)
    : (await import("./openai.js")).askOpenAi(request, options);
}

/** Each is lines of `Name: value`. The SDKs add this process's by themselves, and those may be for another server. */
function customHeaders(callers: string = "", thisProcess: string = ""): Record<string, string | null> {
  const parse = (lines: string): [string, string][] =>
    [...lines.matchAll(/^([^:\n]+):(.*)/gm)].map(([, name = "", value = ""]) => [name.trim(), value.trim()]);
  return Object.fromEntries([...parse(thisProcess).map(([name]) => [name, null]), ...parse(callers)]);
}
