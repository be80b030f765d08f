import { createRequire } from "node:module";

// Selection is synchronous and most events need neither library, so they are required when a pattern first does.
let requireHere: NodeJS.Require | undefined;
let linearRegex: typeof import("re2js") | undefined;

export function re2js(): typeof import("re2js") {
  linearRegex ??= load<typeof import("re2js")>("re2js");
  return linearRegex;
}

function load<Library>(name: string): Library {
  requireHere ??= createRequire(import.meta.url);
  return requireHere(name);
}
