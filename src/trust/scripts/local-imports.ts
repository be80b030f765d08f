// A pattern may also match in a comment or a string. That only makes an approval cover a little more.

import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { isFile } from "../../system/file-kind.js";
import { readText } from "../../system/read-file.js";

const NODE_IMPORT = /\b(?:from|import|require)[\s(]{0,40}["'`](\.{1,2}(?:\/[^"'`$\n]{0,500})?)["'`]/g;
const NODE_ENDINGS = ["", ".js", ".json", ".node", ".ts", ".cjs", ".mjs", "/package.json", "/index.js", "/index.ts"];
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]{0,4000}|[^\n;#]*)/gm;

/** For each relative import of a Node script: the paths that Node would try, up to the one that exists. */
export function nodeImports(file: string, text: string): string[] {
  return [...text.matchAll(NODE_IMPORT)].flatMap(([, specifier = ""]) => nodeModule(resolve(dirname(file), specifier)));
}

export function nodeModule(base: string): string[] {
  const candidates = (path: string): string[] => NODE_ENDINGS.map((ending) => path + ending);
  const tried = [...candidates(base), base.replace(/js$/, "ts")].flatMap((path) => {
    const main = path.endsWith("/package.json") ? mainOf(path) : undefined;
    return main === undefined ? [path] : [path, ...candidates(resolve(dirname(path), main))];
  });
  const found = tried.findIndex((path) => isFile(path) && !path.endsWith("/package.json"));
  return found < 0 ? tried : tried.slice(0, found + 1);
}

function mainOf(packageJson: string): string | undefined {
  const main: unknown = attempt(() => JSON.parse(readText(packageJson, MAX_CONFIG_BYTES) ?? "{}").main);
  return typeof main === "string" ? main : undefined;
}

/** Python looks beside the script first, even for `import json`, so each import has paths there. */
export function pythonImports(file: string, text: string, entry: string): string[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from, list = ""]) => {
    const names = list.split(",").flatMap((item) => item.match(/[\w.]+/)?.[0] ?? []);
    if (!from) return names.flatMap((name) => pythonModule(dirname(entry), name));
    const dots = from.length - from.replace(/^\.+/, "").length;
    const base = dots > 0 ? resolve(file, "../".repeat(dots)) : dirname(entry);
    return [from, ...names.map((name) => `${from}.${name}`)].flatMap((name) => pythonModule(base, name));
  });
}

export function pythonModule(base: string, name: string): string[] {
  const paths: string[] = [];
  let folder = base;
  for (const part of name.split(".").filter(Boolean)) {
    folder = join(folder, part);
    paths.push(`${folder}.py`, join(folder, "__init__.py"));
    if (!existsSync(folder)) return paths;
  }
  return [...paths, join(folder, "__main__.py")];
}
