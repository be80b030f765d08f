import type { AnyNode } from "acorn";
import { GLOBALS, MISSING_GLOBALS, providedName } from "./provided.js";
import { isNamed, type Syntax, UNKNOWN } from "./syntax.js";

/** What the author's code needs of the runtime. */
export interface Uses {
  /** For each provided module, the members that are used; `*` stands for the module as a whole. */
  modules: Map<string, Set<string>>;
  /** The members of the global object that it names. */
  globals: Set<string>;
  /** It may reach others too: by a computed name, through a variable, or from code in a string. */
  reachesAnyGlobal: boolean;
  syntax: Syntax;
}

const GLOBAL_OBJECT = "__global";
const ALIASES = ["globalThis", "global", "self"];

/** For esbuild's `define`. It knows the scopes, so a local of the same name stays as it is. */
export const MARKED_GLOBALS: Record<string, string> = Object.fromEntries([
  ...ALIASES.map((name) => [name, GLOBAL_OBJECT]),
  ...[...GLOBALS.keys(), ...MISSING_GLOBALS, "eval", "Function"].map((name) => [name, `${GLOBAL_OBJECT}.${name}`]),
]);

/** Reads a bundle that was made with `MARKED_GLOBALS`. `imports` are those that the bundler left to the runtime. */
export function usesOf(syntax: Syntax, imports: readonly string[], isStrict: boolean): Uses {
  const modules: Uses["modules"] = new Map();
  const use = (specifier: string, member = "*"): void => {
    const name = providedName(specifier) ?? providedName(`node:${specifier}`);
    if (name) modules.set(name, (modules.get(name) ?? new Set<string>()).add(member));
  };
  for (const [name, member] of syntax.callsOf("__barbless", "use").map((call) => call.arguments)) {
    use(syntax.spell(name), member && syntax.spell(member));
  }
  for (const path of imports) if (providedName(path)) use(path);

  const reads = syntax.members.filter(({ owner }) => isNamed(owner, GLOBAL_OBJECT));
  const globals = new Set(reads.map(({ name }) => name));
  const explained = new Set<AnyNode | undefined>(reads.map(({ owner }) => owner));
  for (const node of syntax.nodes) if (node.type === "UnaryExpression") explained.add(node.argument);
  const reachesAnyGlobal =
    // In sloppy code, `this` can be the global object.
    (!isStrict && syntax.nodes.some(({ type }) => type === "ThisExpression")) ||
    [UNKNOWN, ...ALIASES, "eval", "Function"].some((name) => globals.has(name)) ||
    syntax.nodes.some((node) => isNamed(node, GLOBAL_OBJECT) && !explained.has(node));
  return { modules, globals, reachesAnyGlobal, syntax };
}

export function usesFiles({ modules }: Uses): boolean {
  return modules.has("fs") || modules.has("fs/promises");
}

export function readsTranscript(uses: Uses): boolean {
  return usesFiles(uses) && uses.syntax.hasName(/^transcript(_p|P)ath$/);
}
