import { type AnyNode, type CallExpression, parse } from "acorn";

/** In the result of `spell`, stands for text that is known only when the script runs. */
export const UNKNOWN: string = "\0";

const MAX_STEPS = 200;
const MAX_LENGTH = 4096;
/** Functions whose result names the same file as their first argument. */
const SAME_FILE = /^(pathToFileURL|fileURLToPath|normalize|realpathSync|String)$/;

/** One `a.b`, `a["b"]` or `{ b } = a`. The name is `UNKNOWN` where it is computed, and for `...rest`. */
export interface Member {
  owner?: AnyNode;
  name: string;
}

/** A script's syntax tree. It knows nothing of scopes, so what it says of a variable's value is a guess. */
export class Syntax {
  /** In the order of the text, as are the other lists. */
  readonly nodes: AnyNode[];
  readonly calls: CallExpression[] = [];
  readonly members: Member[] = [];
  /** Those in quotes, and the fixed parts of templates. */
  readonly strings: string[] = [];
  /** Every identifier, and every string, which may serve as one. */
  readonly names = new Set<string>();
  readonly #values = new Map<string, AnyNode | undefined>();

  /** Throws a `SyntaxError`. */
  constructor(code: string) {
    const leniently = { allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true };
    this.nodes = [parse(code, { ecmaVersion: "latest", allowImportExportEverywhere: true, ...leniently })];
    for (const node of this.nodes) for (const child of childrenOf(node)) this.nodes.push(child);
    this.nodes.sort((a, b) => a.start - b.start);

    const takenApart = new Map<AnyNode, AnyNode>();
    for (const node of this.nodes) {
      if (node.type === "Identifier") this.names.add(node.name);
      else if (node.type === "Literal" && typeof node.value === "string") this.strings.push(node.value);
      else if (node.type === "TemplateElement") this.strings.push(node.value.cooked ?? "");
      else if (node.type === "CallExpression") this.calls.push(node);
      else if (node.type === "MemberExpression") this.members.push({ owner: node.object, name: keyOf(node) });
      else if (node.type === "ObjectPattern") {
        for (const part of node.properties) this.members.push({ owner: takenApart.get(node), name: keyOf(part) });
      } else if (node.type === "VariableDeclarator" && node.init) {
        if (node.id.type !== "Identifier") takenApart.set(node.id, node.init);
        else this.#values.set(node.id.name, this.#values.has(node.id.name) ? undefined : node.init);
      }
    }
    for (const text of this.strings) this.names.add(text);
  }

  hasName(pattern: RegExp): boolean {
    for (const name of this.names) if (pattern.test(name)) return true;
    return false;
  }

  callsOf(object: string, method: string): CallExpression[] {
    return this.calls.filter(
      ({ callee }) => callee.type === "MemberExpression" && isNamed(callee.object, object) && keyOf(callee) === method,
    );
  }

  /** For a variable that is declared once, what it starts as. Otherwise the node itself. */
  valueOf(node: AnyNode): AnyNode {
    return (node.type === "Identifier" && this.#values.get(node.name)) || node;
  }

  /** Whether an expression uses a name, itself or through variables. */
  uses(start: AnyNode, name: string): boolean {
    const reached = new Set([start]);
    for (const node of reached) {
      if (node.type === "Identifier" && node.name === name) return true;
      if (reached.size > MAX_STEPS) break;
      for (const next of [this.valueOf(node), ...childrenOf(node)]) reached.add(next);
    }
    return false;
  }

  /** The text that an expression comes to, through variables, templates, `+`, and the functions that join paths. */
  spell(start: AnyNode | null | undefined): string {
    let steps = 0;
    const text = (given: AnyNode | null | undefined): string => {
      if (!given || ++steps > MAX_STEPS) return UNKNOWN;
      const node = this.valueOf(given);
      switch (node.type) {
        case "Identifier":
          return node === given ? UNKNOWN : text(node);
        case "Literal":
          return `${node.value}`.length > MAX_LENGTH ? UNKNOWN : `${node.value}`;
        case "TemplateLiteral":
          return node.quasis
            .map(({ value, tail }, index) => `${value.cooked}${tail ? "" : text(node.expressions[index])}`)
            .join("");
        case "BinaryExpression":
          return node.operator === "+" ? text(node.left) + text(node.right) : UNKNOWN;
        case "MemberExpression":
          return /^(href|pathname)$/.test(nameOf(node)) ? text(node.object) : UNKNOWN;
        case "NewExpression":
          if (nameOf(node.callee) !== "URL") return UNKNOWN;
          return (node.arguments.length > 1 ? `${UNKNOWN}/` : "") + text(node.arguments[0]);
        case "CallExpression": {
          const { callee, arguments: args } = node;
          const name = nameOf(callee);
          const isOfList = callee.type === "MemberExpression" && callee.object.type === "ArrayExpression";
          if (name === "toString" && callee.type === "MemberExpression") return text(callee.object);
          if (name === "resolve" && args.length === 1) return `${UNKNOWN}/${text(args[0])}`;
          if (/^(join|resolve)$/.test(name) && args.length > 1 && !isOfList) return args.map(text).join("/");
          return SAME_FILE.test(name) ? text(args[0]) : UNKNOWN;
        }
        default:
          return UNKNOWN;
      }
    };
    return text(start);
  }
}

/** The last name in `a`, `b.a` or `(0, b.a)`, without the digits that a bundler adds. Empty if there is none. */
export function nameOf(node: AnyNode | undefined): string {
  if (node?.type === "Identifier") return node.name.replace(/\d+$/, "");
  if (node?.type === "MemberExpression" && !node.computed) return nameOf(node.property);
  return node?.type === "SequenceExpression" ? nameOf(node.expressions.at(-1)) : "";
}

export function isNamed(node: AnyNode | null | undefined, ...names: string[]): boolean {
  return node?.type === "Identifier" && names.includes(node.name);
}

/** The name of a member or a property, as far as it is written out. */
export function keyOf(node: AnyNode): string {
  if (node.type !== "MemberExpression" && node.type !== "Property") return UNKNOWN;
  const key = node.type === "Property" ? node.key : node.property;
  if (key.type === "Literal") return `${key.value}`;
  return key.type === "Identifier" && !node.computed ? key.name : UNKNOWN;
}

export type Edit = [start: number, end: number, text: string];

export function withEdits(code: string, edits: readonly Edit[]): string {
  const sorted = edits.toSorted(([a], [b]) => a - b);
  const pieces = sorted.map(([start, , text], index) => code.slice(sorted[index - 1]?.[1] ?? 0, start) + text);
  return pieces.join("") + code.slice(sorted.at(-1)?.[1] ?? 0);
}

function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");
}
