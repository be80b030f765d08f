import type { ConfigFile } from "../files/config-file.js";
import { wildcard } from "../matching/wildcard.js";
import type { Entry } from "./declared-hooks.js";

/** The user's Claude Code settings may limit where its http hooks post, and which variables they send. */
export function applyHttpPolicy(entries: readonly Entry[], files: readonly ConfigFile[]): void {
  const settings = files.find(
    ({ source, owner, scope, pluginRoot }) => source === "claude" && owner === "user" && !scope && !pluginRoot,
  );
  const urls = stringsIn(settings?.data.allowedHttpHookUrls)?.map(wildcard);
  const variables = stringsIn(settings?.data.httpHookAllowedEnvVars);
  for (const entry of entries) {
    const { handler, origin } = entry.hook;
    if (handler.type !== "http" || origin.source !== "claude") continue;
    if (urls && !urls.some((fits) => fits(handler.url))) {
      entry.why ??= `"allowedHttpHookUrls" in ${settings?.file} doesn't list its URL.`;
    }
    if (variables) handler.allowedEnvVars &&= handler.allowedEnvVars.filter((name) => variables.includes(name));
  }
}

function stringsIn(value: unknown): string[] | undefined {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : undefined;
}
