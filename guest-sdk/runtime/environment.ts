import environment from "wasi:cli/environment@0.2.12";
import { dependsOnCall } from "./build-time.js";
import { isInCall, perCall } from "./call.js";
import type { ScriptPlaces } from "./script-places.js";

const given = /* @__PURE__ */ perCall("The environment", () => {
  const { BARBLESS_PLACES: places, ...variables } = Object.fromEntries<string>(environment.getEnvironment());
  return { variables, places: (places ? JSON.parse(places) : { own: [], workspaces: [] }) as ScriptPlaces };
});

export const variables = (): Record<string, string> => given().variables;
export const scriptPlaces = (): ScriptPlaces => given().places;

/** The module's path, then the handler's `args`. */
export const programArguments: () => string[] = /* @__PURE__ */ perCall("process.argv", () =>
  environment.getArguments(),
);

export const workingFolder: () => { path: string } = /* @__PURE__ */ perCall("The working directory", () => ({
  path: environment.initialCwd() ?? "/",
}));

/** As `workingFolder`, for what a top level may ask too. */
export function currentFolder(): string {
  dependsOnCall();
  return isInCall() ? workingFolder().path : "/";
}
