import type { ModelMaker } from "../../../agents/running-rules.js";
import type { Hook, ModelHandler } from "../../../config/hook.js";
import type { Agent } from "../../../event/agent.js";
import { messageOf } from "../../../system/errors.js";
import { plainLine } from "../../../system/plain-text.js";
import type { Environment } from "../../../system/user-folders.js";
import type { ModelFunction, ModelReply, ModelRequest } from "../model-function.js";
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
  return (request) =>
    ask(maker, { ...request, model }, env).catch((error) => {
      const cure = `Check ${variableOf(maker, "API_KEY")}, the network and "model".`;
      throw new Error(`Asking ${model} failed (${plainLine(messageOf(error), 300)}). ${cure}`);
    });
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
