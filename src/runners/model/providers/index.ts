import type { Agent } from "../../../event/event.js";
import { messageOf } from "../../../system/errors.js";
import { plainLine } from "../../../system/plain-text.js";
import type { Environment } from "../../../system/user-folders.js";
import type { ModelFunction } from "../model-function.js";
import { type Provider, providersIn } from "./providers.js";

/**
 * Asks the maker of the model that the handler names. If it names none, that is the maker of the calling agent, or else
 * the first whose key is set. Keys come from the caller's environment, which is not always this process's.
 */
export function defaultModel(
  handlerModel: string | undefined,
  caller: Agent,
  env: Environment,
): ModelFunction | { unavailable: string } {
  const named = handlerModel || env.BARBLESS_MODEL || undefined;
  const candidates = candidatesFor(named, caller, providersIn(env));
  const provider = candidates.find(({ hasKey }) => hasKey);
  if (!provider) {
    const keys = candidates.map(({ keyVariable }) => keyVariable).join(" or ");
    return { unavailable: `It needs ${named ? `the model ${named}` : "a model"}, and there is no key. Set ${keys}.` };
  }
  const model = provider.modelFor(named);
  return async (request) => {
    try {
      return await provider.ask({ ...request, model });
    } catch (error) {
      const cause = plainLine(messageOf(error), 300);
      throw new Error(`Asking ${model} failed (${cause}). Check ${provider.keyVariable}, the network and "model".`);
    }
  };
}

function candidatesFor(model: string | undefined, caller: Agent, providers: Provider[]): Provider[] {
  const callersFirst = providers.toSorted((a, b) => Number(b.agent === caller) - Number(a.agent === caller));
  if (!model) return callersFirst;
  // A gateway or a local server may have any maker's models.
  const gateways = callersFirst.filter(({ isGateway }) => isGateway);
  const maker = providers.find(({ names }) => names.test(model));
  const candidates = maker
    ? [maker, ...gateways]
    : [...gateways, ...providers.filter(({ agent }) => agent === "codex")];
  return [...new Set(candidates)];
}
