import type { Hook, ModelHandler } from "../../../config/hook.js";
import type { Agent } from "../../../event/agent.js";
import { messageOf } from "../../../system/errors.js";
import { plainLine } from "../../../system/plain-text.js";
import type { Environment } from "../../../system/user-folders.js";
import type { ModelFunction } from "../model-function.js";
import { routeOf } from "./route.js";

/** Asks the provider that the hook means. Keys come from the caller's environment, which is not always this process's. */
export function defaultModel(
  hook: Hook<ModelHandler>,
  caller: Agent,
  env: Environment,
): ModelFunction | { unavailable: string } {
  const route = routeOf(hook, caller, env);
  if ("unavailable" in route) return route;
  const { provider, model } = route;
  return async (request) => {
    try {
      return await provider.ask({ ...request, model });
    } catch (error) {
      const cause = plainLine(messageOf(error), 300);
      throw new Error(`Asking ${model} failed (${cause}). Check ${provider.keyVariable}, the network and "model".`);
    }
  };
}
