import type { AnyNode } from "acorn";
import { Syntax } from "./syntax.js";

/** The fields in which a name is read as a value, not declared and not called. */
const VALUE_FIELDS = ["init", "right", "argument", "arguments", "expressions", "elements", "object", "value"];

type Edit = [start: number, end: number, text: string];

/** Leads each use of `eval` through the check in guest-sdk/runtime/evaluated.ts. No line moves. */
export function withCheckedEval(code: string): string {
  if (!/\beval\b/.test(code)) return code;
  const edits = new Syntax(code).nodes.flatMap(editsFor).sort(([a], [b]) => a - b);
  const pieces = edits.map(([start, , text], index) => code.slice(edits[index - 1]?.[1] ?? 0, start) + text);
  return pieces.join("") + code.slice(edits.at(-1)?.[1] ?? 0);
}

function editsFor(node: AnyNode): Edit[] {
  if (node.type === "Property" && node.shorthand) return [];
  const values = VALUE_FIELDS.flatMap((field) => Reflect.get(node, field) as AnyNode).filter((each) => isName(each));
  if (node.type === "MemberExpression" && isName(node.property) && isName(node.object, /^(globalThis|global|self)$/)) {
    values.push(node);
  }
  const edits = values.map(({ start, end }): Edit => [start, end, "__barbless.eval"]);
  if (node.type !== "CallExpression" || !isName(node.callee)) return edits;
  return [[node.callee.end, node.callee.end, "(__barbless.checked"], [node.end, node.end, ")"], ...edits];
}

function isName(node: AnyNode | null | undefined, names: RegExp = /^eval$/): boolean {
  return node?.type === "Identifier" && names.test(node.name);
}
