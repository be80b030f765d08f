import { type AnyNode, type CallExpression, parse } from "acorn";

/** In the result of `spell`, stands for text that is known only when the script runs. */
export const UNKNOWN: string = "\0";

const MAX_STEPS = 200;
const MAX_LENGTH = 4096;
/** Functions whose result names the same file as their first argument. */
const SAME_FILE = /^(pathToFileURL|fileURLToPath|normalize|realpathSync|String)$/;

/** A script's syntax tree. It knows nothing of scopes, so what it says is a guess that the caller must not rely on. */
export class Syntax {
  readonly nodes: AnyNode[] = [];
  readonly #values = new Map<string, AnyNode | undefined>();

  /** Has no nodes if `code` can't be parsed. */
  constructor(code: string) {
    try {
      const leniently = { allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true };
      this.nodes.push(parse(code, { ecmaVersion: "latest", allowImportExportEverywhere: true, ...leniently }));
    } catch {
      return;
    }
    for (const node of this.nodes) {
      for (const child of childrenOf(node)) this.nodes.push(child);
      if (node.type !== "VariableDeclarator" || node.id.type !== "Identifier" || !node.init) continue;
      this.#values.set(node.id.name, this.#values.has(node.id.name) ? undefined : node.init);
    }
  }

  get calls(): CallExpression[] {
    return this.nodes.filter((node) => node.type === "CallExpression").sort((a, b) => a.start - b.start);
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
export function nameOf(node: AnyNode): string {
  if (node.type === "Identifier") return node.name.replace(/\d+$/, "");
  if (node.type === "MemberExpression" && !node.computed) return nameOf(node.property);
  return node.type === "SequenceExpression" ? nameOf(node.expressions.at(-1) as AnyNode) : "";
}

function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");
}
