import script from "barbless:hook/script@1.1.0";
import { dependsOnCall } from "../build-time.js";
import { isInCall } from "../call.js";
import { variables } from "../environment.js";
import { witString } from "../wit.js";

const MAX_REPORTED = 200;

const unset = new Set<string>();
/** The names that the script has set or removed. A child process sees none of that. */
export const changedVariables: Set<string> = new Set();
const atBuildTime: Record<string, string> = {};
const readAtBuildTime = new Set<string | symbol>();
const isAnySet = (): boolean => Object.keys(variables()).some((name) => readAtBuildTime.has(name));

/** The build has no variables. Many libraries look for one as they load, which matters only where it is set. */
function current(onlyRead?: string | symbol): Record<string, string> {
  if (isInCall()) return variables();
  if (onlyRead !== undefined) readAtBuildTime.add(onlyRead);
  dependsOnCall(onlyRead === undefined ? undefined : isAnySet);
  return atBuildTime;
}

function has(name: string | symbol): boolean {
  if (name in current(name)) return true;
  if (typeof name === "string" && name !== "toJSON" && isInCall() && unset.size < MAX_REPORTED) unset.add(name);
  return false;
}

/** `process.env`. It asks the host only once it is read. */
export const env: Record<string, string | undefined> = new Proxy(
  {},
  {
    get: (_, name) => (has(name) ? Reflect.get(current(name), name) : undefined),
    has: (_, name) => has(name),
    set: (_, name, value) => changedVariables.add(String(name)) && Reflect.set(current(), name, String(value)),
    deleteProperty: (_, name) =>
      !(name in current()) || (changedVariables.add(String(name)) && Reflect.deleteProperty(current(), name)),
    ownKeys: () => Reflect.ownKeys(current()),
    getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(current(name), name),
  },
);

/** A variable that isn't granted looks unset. Only the host can tell the two apart, and warn. */
export function reportUnsetVariables(): void {
  if (unset.size > 0) script.reportUnset(Array.from(unset, witString));
  unset.clear();
}
