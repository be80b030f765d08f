// Which provider gets the event. A missing key or an unknown name never sends it to another.
import type { Hook, ModelHandler } from "../../../config/hook.js";
import type { Agent } from "../../../event/agent.js";
import { plainLine } from "../../../system/plain-text.js";
import type { Environment } from "../../../system/user-folders.js";
import { type Provider, providersIn } from "./providers.js";

export type Route = { provider: Provider; model: string } | { unavailable: string };

const SAY_WHOSE = 'Put "anthropic:", "openai:" or "xai:" before the name.';

export function routeOf({ handler, origin }: Hook<ModelHandler>, caller: Agent, env: Environment): Route {
  const providers = providersIn(env);
  const writtenFor = providers.find(({ agent }) => agent === origin.source);
  const own = handler.model?.trim();
  const named = own || env.BARBLESS_MODEL?.trim();
  if (!named) {
    // The maker of the calling agent has the conversation already.
    const meant = [providers.find(({ agent }) => agent === caller), writtenFor].filter((each) => each !== undefined);
    const provider = meant.find(({ hasKey }) => hasKey) ?? meant.at(-1);
    return provider ? through(provider) : { unavailable: 'It names no model. Set its "model", or BARBLESS_MODEL.' };
  }

  const chosen = providers.find(({ prefix }) => named.toLowerCase().startsWith(prefix));
  if (chosen) return through(chosen, named.slice(chosen.prefix.length).trim() || undefined);

  const maker = providers.find(({ names }) => names.test(named));
  // An agent with a gateway asks it for every maker's models.
  if (own && writtenFor?.isGateway && !maker?.isGateway) return through(writtenFor, named);
  if (maker) return through(maker, named);
  // BARBLESS_MODEL is set together with a server's address.
  const [provider, another] = own ? [writtenFor] : providers.filter(({ isGateway }) => isGateway);
  if (provider && !another) return through(provider, named);
  return { unavailable: `It is not clear whose model ${plainLine(named, 100)} is, so nobody was asked. ${SAY_WHOSE}` };
}

function through(provider: Provider, named?: string): Route {
  const model = provider.modelFor(named);
  const needs = `It needs the model ${plainLine(model, 100)}`;
  const cloud = provider.isGateway ? undefined : provider.cloudOf?.(model);
  if (cloud)
    return {
      unavailable: `${needs} from a cloud (${cloud}), which Barbless can't ask. Set ANTHROPIC_BASE_URL to a gateway for it.`,
    };
  return provider.hasKey
    ? { provider, model }
    : { unavailable: `${needs}, and there is no key. Set ${provider.keyVariable}.` };
}
