// Which maker gets the event. A missing key or an unknown name never sends it to another.
import { PROFILES } from "../../../agents/profiles.js";
import type { ModelMaker } from "../../../agents/running-rules.js";
import type { Hook, ModelHandler } from "../../../config/hook.js";
import type { Agent } from "../../../event/agent.js";
import { plainLine } from "../../../system/plain-text.js";
import type { Environment } from "../../../system/user-folders.js";

type Route = { maker: ModelMaker; model: string } | { unavailable: string };

const MAKER_OF = new Map(Object.entries(PROFILES).map(([agent, { running }]) => [agent, running.modelMaker]));
const MAKERS = [...new Set(MAKER_OF.values())].filter((maker) => maker !== undefined);

export function routeOf({ handler, origin }: Hook<ModelHandler>, caller: Agent, env: Environment): Route {
  const writtenFor = MAKER_OF.get(origin.source);
  const own = handler.model?.trim();
  const named = own || env.BARBLESS_MODEL?.trim();
  if (!named) {
    // The maker of the calling agent has the conversation already.
    const meant = [MAKER_OF.get(caller), writtenFor].filter((each) => each !== undefined);
    const maker = meant.find((each) => hasKey(each, env)) ?? meant.at(-1);
    return maker ? through(maker, env) : { unavailable: 'It names no model. Set its "model", or BARBLESS_MODEL.' };
  }

  const chosen = MAKERS.find(({ name }) => named.toLowerCase().startsWith(`${name}:`));
  if (chosen) return through(chosen, env, named.slice(chosen.name.length + 1).trim() || undefined);

  const maker = MAKERS.find(({ models }) => models.test(named));
  // An agent with a gateway asks it for every maker's models.
  if (own && writtenFor && isGateway(writtenFor, env) && !(maker && isGateway(maker, env))) {
    return through(writtenFor, env, named);
  }
  if (maker) return through(maker, env, named);
  // BARBLESS_MODEL is set together with a server's address.
  const [only, another] = own ? [writtenFor] : MAKERS.filter((each) => isGateway(each, env));
  if (only && !another) return through(only, env, named);
  const prefixes = MAKERS.map(({ name }) => `"${name}:"`).sort();
  const cure = `Put ${prefixes.slice(0, -1).join(", ")} or ${prefixes.at(-1)} before the name.`;
  return { unavailable: `It is not clear whose model ${plainLine(named, 100)} is, so nobody was asked. ${cure}` };
}

function through(maker: ModelMaker, env: Environment, named?: string): Route {
  const model = maker.modelFor(named, env);
  const needs = `It needs the model ${plainLine(model, 100)}`;
  const cloud = isGateway(maker, env) ? undefined : maker.cloudOf(model, env);
  if (cloud) {
    const cure = `Set ${variableOf(maker, "BASE_URL")} to a gateway for it.`;
    return { unavailable: `${needs} from a cloud (${cloud}), which Barbless can't ask. ${cure}` };
  }
  if (hasKey(maker, env)) return { maker, model };
  return { unavailable: `${needs}, and there is no key. Set ${variableOf(maker, "API_KEY")}.` };
}

export function variableOf(maker: ModelMaker, what: "API_KEY" | "AUTH_TOKEN" | "BASE_URL" | "CUSTOM_HEADERS"): string {
  return `${maker.name.toUpperCase()}_${what}`;
}

/** Only Anthropic's API takes a token in place of a key. */
export function tokenOf(maker: ModelMaker, env: Environment): string | undefined {
  return maker.api === "anthropic" ? env[variableOf(maker, "AUTH_TOKEN")] : undefined;
}

function hasKey(maker: ModelMaker, env: Environment): boolean {
  return Boolean(env[variableOf(maker, "API_KEY")] || tokenOf(maker, env));
}

/** Whether the user has pointed it at another server. */
function isGateway(maker: ModelMaker, env: Environment): boolean {
  return Boolean(env[variableOf(maker, "BASE_URL")]);
}
