// Scripts compute their neighbours' paths in many ways, and a bundler follows only plain ones. So the files that a path
// may mean are bundled too, and the script picks among them when it runs. A wrong guess can't load a wrong file.
import type { AnyNode } from "acorn";
import type { Wanted } from "./guesses.js";
import { type Edit, nameOf, Syntax, UNKNOWN, withEdits } from "./syntax.js";

/** The specifiers, relative to the importing file, of the modules that a path may mean. */
export type Guess = (wanted: Wanted) => string[];

const TEXT = String.raw`(?:"[^"\\\n]*"|'[^'\\\n]*')`;
const MAY_COMPUTE = new RegExp(String.raw`\b(?:require|import)\s*\((?!\s*${TEXT}\s*\))|createRequire|\b__require\b`);
const OWN_PLACE = /^__here\.(meta\.url|filename)$|^__filename$/;

export function mayComputeImports(text: string): boolean {
  return MAY_COMPUTE.test(text);
}

/** Takes JavaScript in which `__here` is the file's place. Lines stay where they are. */
export function withComputedImports(code: string, guess: Guess): string {
  const syntax = new Syntax(code);
  const edits: Edit[] = [];
  const makesRequire = (node: AnyNode): boolean =>
    node.type === "CallExpression" &&
    /createRequire$|^_+c\w*$/i.test(nameOf(node.callee)) &&
    node.arguments.some(({ start, end }) => OWN_PLACE.test(code.slice(start, end)));
  // `__require` is what esbuild leaves in a script that its author has bundled.
  const isRequire = (node: AnyNode): boolean =>
    (node.type === "Identifier" && /^(__)?require$/.test(node.name)) || makesRequire(syntax.valueOf(node));

  const rewrite = (start: number, end: number, loads: "require" | "import", argument: AnyNode): void => {
    if (argument.type === "Literal") {
      edits.push([start, end, loads]);
      return;
    }
    // Data that doesn't lie by the script, such as the user's settings, is no part of it. That is read when it runs.
    const [spelt, isNearby] = [syntax.spell(argument), syntax.uses(argument, "__here")];
    const wanted = { spelt, isNearby, isRequire: loads === "require", strings: syntax.strings };
    const choices = (spelt.includes(UNKNOWN) ? guess(wanted) : [spelt])
      .filter((specifier) => !specifier.endsWith(".json") || isNearby)
      .map((specifier) => JSON.stringify(specifier))
      .map((quoted) => `${quoted}: () => ${loads}(${quoted})`);
    edits.push([start, end, `__barbless.among({${choices.join(", ")}}, __here.dirname, ${loads === "import"})`]);
  };

  for (const node of syntax.nodes) {
    if (node.type === "ImportExpression") {
      rewrite(node.start, node.start + "import".length, "import", node.source);
    } else if (node.type === "CallExpression" && node.arguments[0] && isRequire(node.callee)) {
      rewrite(node.callee.start, node.callee.end, "require", node.arguments[0]);
    } else if (node.type === "VariableDeclarator" && node.init && makesRequire(node.init)) {
      // A local of this name would hide every call from the bundler.
      if (code.slice(node.id.start, node.id.end) === "require") edits.push([node.id.start, node.id.end, "__unused"]);
    }
  }
  return withEdits(code, edits);
}
