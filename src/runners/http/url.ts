import { PROFILES } from "../../agents/profiles.js";
import type { Hook, HttpHandler } from "../../config/hook.js";
import { InputError } from "../../system/errors.js";
import { namesLoopback } from "../../system/net/address-rule.js";
import { destinationOf } from "../../system/net/host-pattern.js";
import type { Environment } from "../../system/user-folders.js";
import type { Call } from "../runner.js";

/** Where the event goes. */
export function urlFor({ handler, dialect }: Hook<HttpHandler>, call: Call): URL {
  const { running, protocol } = PROFILES[dialect];
  const text = running.http.expandsUrl ? expand(handler.url, { ...call.env, ...handler.env }) : handler.url;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") {
    throw new InputError('Its "url" is not a web address. Write one that begins with https:// or http://.');
  }
  if (running.http.needsHttps && url.protocol === "http:" && !namesLoopback(destinationOf(url))) {
    throw new InputError(
      `A ${protocol.title} hook may reach ${url.host} only over https. Begin its "url" with https://.`,
    );
  }
  return url;
}

function expand(template: string, env: Environment): string {
  return template.replace(/\$(?:\{([A-Z_]\w*)(?::-([^}]*))?\}|([A-Z_]\w*))/gi, (_, braced, fallback, bare) => {
    const value = env[braced ?? bare];
    if (fallback !== undefined) return value || fallback;
    if (typeof value === "string") return value;
    throw new InputError(
      `Its "url" needs the variable ${braced ?? bare}, which is not set. Set it, or give it in "env".`,
    );
  });
}
