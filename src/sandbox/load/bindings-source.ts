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
  let source = module.replace(/^\s+/gm, "");
  const patch = (text: string, replacement: string): void => {
    if (!source.includes(`\n${text}`)) {
      throw new Error(`jco's output has no \`${text}\`. Install the version of jco that Barbless's package.json names`);
    }
    source = source.replace(`\n${text}`, () => `\n${replacement}`);
  };
  patch("export function instantiate(", "function instantiate(");
  patch("export const _util =", "const _util =");

  // jco writes a helper only for a component that needs it, which other code shows.
  const { dataView, utf8Size } = SUPPLIED_HELPERS;
  if (source.includes("new DataView(new ArrayBuffer") || source.includes(dataView)) {
    patch(`const ${dataView} =`, `const ${dataView}_replaced =`);
  }
  if (source.includes("new TextEncoder") || source.includes(utf8Size)) {
    patch(`function ${utf8Size}(`, `function ${utf8Size}_replaced(`);
  }
  return `"use strict";${source}\nreturn instantiate;`;
}
