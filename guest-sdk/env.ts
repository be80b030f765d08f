import { variable } from "./host.js";

/** A variable of the agent's environment. It is `undefined` unless the `env` grant names it. */
export function env(name: string): string | undefined {
  return variable(name);
}
