import script from "barbless:hook/script@1.1.0";
import { dependsOnCall } from "../build-time.js";
import { isInCall } from "../call.js";
import { witString } from "../wit.js";

/** Tells the host of a gap in this runtime, since the script may well swallow the error that this returns. */
export function missing(feature: string): Error {
  dependsOnCall();
  if (isInCall()) script.reportMissing(witString(feature));
  const error = new Error(`${feature} is not available to a script that runs as Wasm`);
  return Object.assign(error, { code: "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM" });
}

/** Gives a module a stand-in for each of `members`, which Node's has, that it lacks. */
export function withGaps<Module extends object>(name: string, module: Module, members: string): Module {
  for (const member of members.split(" ")) {
    if (member && !(member in module)) Reflect.set(module, member, gap(`${name}.${member}`));
  }
  return module;
}

export function missingGlobals(lacked: string[], leftOut: string[]): void {
  for (const name of lacked) Reflect.set(globalThis, name, gap(name));
  for (const name of leftOut) Reflect.set(globalThis, name, gap(`${name} by a name that it computes`));
}

/** It can be passed around, tested for and extended. Calling it, or reading one of its parts, is reported. */
export function gap(feature: string): unknown {
  const fail = (): never => {
    throw missing(feature);
  };
  return new Proxy(function unavailable() {}, {
    apply: fail,
    construct: fail,
    get: (target, key) => (typeof key === "symbol" || key in target ? Reflect.get(target, key) : fail()),
  });
}
