import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { type Document, isNode } from "yaml";
import type { ConfigFile } from "../../config/files/config-file.js";
import { lineAt } from "../../config/files/parse.js";
import { yamlDocument } from "../../config/files/parse-yaml.js";
import { attempt } from "../../system/errors.js";

type Path = (string | number)[];

/** What a config has at a place such as `hooks.Stop[0].hooks[1]`. */
export function writtenAt({ data }: ConfigFile, place: string): unknown {
  return pathOf(place).reduce((value: unknown, step) => (value as Record<string, unknown> | undefined)?.[step], data);
}

/** The line of a place, or of the nearest thing around it that can be found. */
export function lineOf(file: ConfigFile, place: string): number | undefined {
  const { text, format } = file;
  if (text === undefined) return undefined;
  const path = pathOf(place);
  if (format === "toml") return tomlLine(text, path);
  for (let length = path.length; length > 0; length--) {
    const offset = (format === "json" ? jsonOffset : yamlOffset)(file, path.slice(0, length));
    if (offset !== undefined) return lineAt(text, offset);
  }
  return undefined;
}

const trees = new WeakMap<ConfigFile, Node | undefined>();
const documents = new WeakMap<ConfigFile, Document>();

/** `undefined` for a file that is nested deeper than this parser goes. */
export function jsonTree(file: ConfigFile): Node | undefined {
  if (!trees.has(file))
    trees.set(
      file,
      attempt(() => parseTree(file.text ?? "")),
    );
  return trees.get(file);
}

function jsonOffset(file: ConfigFile, path: Path): number | undefined {
  const tree = jsonTree(file);
  const node = tree && findNodeAtLocation(tree, path);
  return (node?.parent?.type === "property" ? node.parent : node)?.offset;
}

function yamlOffset(file: ConfigFile, path: Path): number | undefined {
  if (!documents.has(file)) documents.set(file, yamlDocument(file.text ?? ""));
  const node = documents.get(file)?.getIn(path, true);
  return isNode(node) ? node.range?.[0] : undefined;
}

/** The TOML parser keeps no positions, so the table headers are counted. An inline handler gets its list's line. */
function tomlLine(text: string, [, event, group = 0, ...rest]: Path): number | undefined {
  const lines = text.split(/\r?\n/).map((line) => line.replace(/["'\s]/g, ""));
  const nth = (start: string, index: unknown, from: number, to: number): number | undefined =>
    lines.flatMap((line, at) => (at >= from && at < to && line.startsWith(start) ? [at] : []))[Number(index)];
  const tableEnd = (at: number): number => nth("[", 0, at + 1, lines.length) ?? lines.length;

  const header = `[[hooks.${event}]]`;
  const groupAt = nth(header, group, 0, lines.length);
  if (groupAt === undefined) return undefined;
  const groupEnd = nth(header, 0, groupAt + 1, lines.length) ?? lines.length;
  const handlerAt = rest[0] === "hooks" ? nth(`[[hooks.${event}.hooks]]`, rest[1], groupAt, groupEnd) : undefined;
  const [tableAt, key] = handlerAt === undefined ? [groupAt, rest[0]] : [handlerAt, rest[2]];
  return (nth(`${key}=`, 0, tableAt, tableEnd(tableAt)) ?? tableAt) + 1;
}

/** The place of the group around a handler's. */
export function groupPlaceOf(place: string): string {
  return place.replace(/\.hooks\[\d+\]$/, "");
}

export function pathOf(place: string): Path {
  return [...place.matchAll(/\[(\d+)\]|[^.[]+/g)].map(([key, index]) => (index === undefined ? key : Number(index)));
}
