/**
 * Helpers of jco's that the sandbox supplies instead. jco's `dataView` looks at a memory once more when it has grown,
 * which would make fuel depend on earlier calls, and its `utf8Size` walks a string in JavaScript.
 */
export const SUPPLIED_HELPERS = {
  dataView: "__jcoEmbeddedRuntime$dataView",
  utf8Size: "__jcoEmbeddedRuntime$utf8Size",
} as const;

/** Turns jco's module into the body of a function, so that the sandbox can choose which globals it sees. */
export function asFunctionBody(module: string): string {
  let source = module.replace(/^export (?=function|const)/gm, "").replace(/^\s+/gm, "");
  for (const name of Object.values(SUPPLIED_HELPERS)) {
    for (const keyword of ["const", "function"]) {
      source = source.replace(`\n${keyword} ${name}`, (definition) => `${definition}_replaced`);
    }
  }
  return `"use strict";${source}\nreturn instantiate;`;
}
