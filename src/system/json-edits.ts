// Edits that touch only the text that they add or remove. jsonc-parser's own reformat the lines around an edit, and
// drop the comments beside what they remove.
import { isUtf8 } from "node:buffer";
import { createScanner, findNodeAtLocation, type JSONPath, type Node, type ParseError, parseTree } from "jsonc-parser";
import { InputError } from "./errors.js";
import { readBytes } from "./read-file.js";

/** A text that can be written back without loss, with its byte-order mark if it has one. A missing file is empty. */
export function readExactText(file: string, maxBytes: number): string {
  const bytes = readBytes(file, maxBytes) ?? Buffer.of();
  if (!isUtf8(bytes)) throw new InputError(`${file} was left alone: it is not UTF-8. Save it as UTF-8.`);
  return bytes.toString();
}

/** The value at `path`, with its place in the text. Faults in the text go to `errors`. */
export function nodeAt(text: string, path: JSONPath, errors?: ParseError[]): Node | undefined {
  const root = parseTree(text.replace(/^\ufeff/, " "), errors, { allowEmptyContent: true });
  return root && findNodeAtLocation(root, path);
}

/** The text, with `root` after its comments if it has no value yet. */
export function withRoot(text: string, root: string): string {
  return nodeAt(text, []) ? text : `${text}${/[^\n\ufeff]$/.test(text) ? "\n" : ""}${root}\n`;
}

/** Adds an item to the end of an array, or with `key` a property to the end of an object. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", container.offset) + 1))?.[0] ?? "";
  const json = `${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const added = `\n${json}`.replaceAll("\n", eol + outer + step);

  const last = container.children?.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${added}`);
  const closing = insideOf(text, container).includes("\n") ? "" : eol + outer;
  return splice(text, container.offset + 1, container.offset + 1, added + closing);
}

/** Removes an item of an array or a property of an object, with its comma. */
export function remove(text: string, node: Node): string {
  const container = node.parent as Node;
  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  if (previous) {
    const comma = commaAfter(text, previous);
    const gap = text.slice(comma + 1, node.offset);
    return splice(text, comma, endOf(node), gap.trim() ? gap : "");
  }
  if (siblings.length > 1) {
    const comma = commaAfter(text, node);
    return splice(text, node.offset, comma + 1, text.slice(endOf(node), comma));
  }
  return holdsOnly(text, node)
    ? splice(text, container.offset + 1, endOf(container) - 1, "")
    : splice(text, node.offset, endOf(node), "");
}

/** Whether nothing, not even a comment, is beside a node in its array or object. */
export function holdsOnly(text: string, node: Node): boolean {
  return insideOf(text, node.parent as Node).trim().length === node.length;
}

function commaAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return scanner.getTokenOffset();
}

function insideOf(text: string, container: Node): string {
  return text.slice(container.offset + 1, endOf(container) - 1);
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
