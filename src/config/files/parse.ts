import {
  getNodeValue,
  type Node,
  type ParseErrorCode,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { parse as readToml, TomlError } from "smol-toml";
import { attempt } from "../../system/errors.js";
import { type Hidden, ParseFailure } from "./config-file.js";

export function parseToml(text: string): unknown {
  try {
    // A setting that has nothing to do with hooks may hold an integer past 2^53.
    return readToml(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new ParseFailure(error.message.replace(/^Invalid TOML document: |\n.*/gs, ""), error.line);
  }
}

/** Comments and trailing commas are let through, and an error gets its line. */
export function parseLenientJson(text: string): unknown {
  // The parser would go on past a fault, and a file may be all faults.
  const onError = (code: ParseErrorCode, offset: number): never => {
    const words = printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, " $&");
    throw new ParseFailure(words.toLowerCase(), lineAt(text, offset));
  };
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  visit(text, { onError }, options);
  return parse(text, [], options) ?? {};
}

/** The values under `hooks`, down to a handler's fields, that a parser drops for a later key of the same name. */
export function hiddenIn(text: string, data: unknown): Hidden[] | undefined {
  const keysIn = (json: string): number | undefined => json.match(/"\s*:/g)?.length;
  const under = (node: Node | undefined, path: Hidden["path"]): Hidden[] => {
    if (path.length > 5 || !node?.children) return [];
    if (node.type === "array") return node.children.flatMap((item, index) => under(item, [...path, index]));
    const pairs = node.children.map(({ children = [] }) => children as [Node, Node]);
    const last = new Map(pairs.map(([key, value]) => [key.value, value]));
    return pairs.flatMap(([key, value]) => {
      const inner = [...path, key.value];
      if (inner[0] !== "hooks" || (path.length > 1 && /^[_$/#]|comment/.test(key.value))) return [];
      return last.get(key.value) === value ? under(value, inner) : { path: inner, value: getNodeValue(value) };
    });
  };
  // Building a tree takes ten times as long as counting.
  return attempt(() => (keysIn(text) === keysIn(JSON.stringify(data)) ? undefined : under(parseTree(text), [])));
}

/** The number of the line that holds `offset`, from 1. */
export function lineAt(text: string, offset: number): number {
  return (text.slice(0, offset).match(/\r\n?|\n/g)?.length ?? 0) + 1;
}
