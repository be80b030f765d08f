import type { AnyNode } from "acorn";
import { type Edit, isNamed, Syntax, withEdits } from "./syntax.js";

/** The fields in which a name is read as a value, not declared and not called. */
const VALUE_FIELDS = ["init", "right", "argument", "arguments", "expressions", "elements", "object", "value"];

/** Leads each use of `eval` through the check in guest-sdk/runtime/evaluated.ts. No line moves. */
export function withCheckedEval(code: string): string {
  return withEdits(code, new Syntax(code).nodes.flatMap(editsFor));
}

function editsFor(node: AnyNode): Edit[] {
  if (node.type === "Property" && node.shorthand) return [];
  const isEval = (each: AnyNode): boolean => isNamed(each, "eval");
  const values = VALUE_FIELDS.flatMap((field) => Reflect.get(node, field) as AnyNode).filter(isEval);
  if (
    node.type === "MemberExpression" &&
    isEval(node.property) &&
    isNamed(node.object, "globalThis", "global", "self")
  ) {
    values.push(node);
  }
  const edits = values.map(({ start, end }): Edit => [start, end, "__barbless.eval"]);
  if (node.type !== "CallExpression" || !isEval(node.callee)) return edits;
  return [[node.callee.end, node.callee.end, "(__barbless.checked"], [node.end, node.end, ")"], ...edits];
}
