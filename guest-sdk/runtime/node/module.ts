import { readWhole, unlessAbsent } from "../filesystem.js";
import { decodeUtf8 } from "../utf8.js";
import { missing } from "./missing.js";

type Place = { dirname: string; filename: string };

let loadModule: (name: string) => unknown = notBundled;

/** `require`, for what the build left to it: Node's modules, and names that are computed when the script runs. */
export function moduleLoader(modules: Record<string, object>, locateEntry: () => Place): (name: string) => unknown {
  const load = (name: string): unknown => {
    const module = modules[name.replace(/^node:/, "")];
    if (module) return module;
    if (!name.startsWith("/") || !name.endsWith(".json")) return notBundled(name);
    const bytes = unlessAbsent(() => readWhole(name));
    if (!bytes) throw notFound(name);
    return JSON.parse(decodeUtf8(bytes).replace(/^\ufeff/, ""));
  };
  const main = {
    get filename(): string {
      return locateEntry().filename;
    },
    get path(): string {
      return locateEntry().dirname;
    },
  };
  loadModule = Object.assign(load, { main, cache: {}, resolve: (name: string) => notBundled(name) });
  return loadModule;
}

function notBundled(name: string): never {
  missing(`the module ${name}`);
  throw notFound(name);
}

function notFound(name: string): Error {
  return Object.assign(new Error(`Cannot find module '${name}'`), { code: "MODULE_NOT_FOUND" });
}

export default { createRequire: () => loadModule };
