import { wildcard } from "../../../patterns/wildcard.js";
import { PROFILES } from "../../agents/profiles.js";
import { AGENTS } from "../../event/agent.js";
import type { ConfigFile } from "../files/config-file.js";
import type { Entry } from "./declared-hooks.js";

/** The user's settings for an agent may limit where its http hooks post, and which variables they send. */
export function applyHttpPolicy(entries: readonly Entry[], settings: readonly ConfigFile[]): void {
  for (const agent of AGENTS) {
    const keys = PROFILES[agent].config.httpPolicy;
    const file = settings.find(({ source, owner }) => source === agent && owner === "user");
    if (!keys || !file) continue;
    const urls = stringsIn(file.data[keys.urls])?.map(wildcard);
    const variables = stringsIn(file.data[keys.variables]);
    for (const entry of entries) {
      const { handler, origin } = entry.hook;
      if (handler.type !== "http" || origin.source !== agent) continue;
      if (urls && !urls.some((fits) => fits(handler.url))) {
        entry.why ??= `"${keys.urls}" in ${file.file} doesn't list its URL.`;
      }
      if (variables) handler.allowedEnvVars &&= handler.allowedEnvVars.filter((name) => variables.includes(name));
    }
  }
}

function stringsIn(value: unknown): string[] | undefined {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : undefined;
}
