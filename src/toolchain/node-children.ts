import type { AnyNode, CallExpression } from "acorn";
import { nameOf, type Syntax, UNKNOWN } from "./syntax.js";

export function mayStartNode(text: string): boolean {
  return text.includes("child_process") && /\bexecPath\b|\bargv\[0\]|["'`]node[ "'`]/.test(text);
}

/** The scripts that a file starts Node on, each as far as its path is written out, with the expression that has it. */
export function scriptsStarted(syntax: Syntax): { spelt: string; node: AnyNode }[] {
  return syntax.calls.flatMap((call) => {
    const found = scriptOf(syntax, call);
    if (!found) return [];
    // A relative path starts at the working folder, which only the run knows.
    const isPlaced = found.spelt.startsWith("/") || found.spelt.startsWith(UNKNOWN);
    return [{ ...found, spelt: isPlaced ? found.spelt : `${UNKNOWN}/${found.spelt}` }];
  });
}

function scriptOf(syntax: Syntax, { callee, arguments: [first, second] }: CallExpression) {
  if (!first) return undefined;
  const program = syntax.valueOf(first);
  const isArgument = program.type === "MemberExpression" && nameOf(program.object) === "argv";
  const list = second && syntax.valueOf(second);
  if (list?.type === "ArrayExpression") {
    if (nameOf(program) !== "execPath" && !isArgument && syntax.spell(program) !== "node") return undefined;
    const node = list.elements.find((element) => !syntax.spell(element).startsWith("--"));
    return node ? { spelt: syntax.spell(node), node } : undefined;
  }
  const spelt = /^exec/.test(nameOf(callee)) && /(?:^|[|&;] *)node +["']?([^\s"']+)/.exec(syntax.spell(first))?.[1];
  return spelt ? { spelt, node: first } : undefined;
}
