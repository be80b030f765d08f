// What the package takes of jco: its transpiler and wasm-tools, without the optional passes and their 110 MB.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

const TRANSPILER = "node_modules/@bytecodealliance/jco-transpile";
const WIT = "node_modules/@bytecodealliance/jco/lib/wit/builtin";

export const WASI_LICENCE = `${WIT}/LICENSE.md`;

/** The tools get bytes and give bytes. jco's WASI for Node would start a thread for them, and open them the disk. */
const TOOL_IMPORTS = `
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { WASIShim } from "@bytecodealliance/preview2-shim/instantiation";

export const createToolImports = () => new WASIShim().getImportObject();
export const compileCoreModule = async ({ pathname }) =>
  WebAssembly.compile(brotliDecompressSync(await readFile(new URL("jco/" + basename(pathname) + ".br", import.meta.url))));
`;

export const slimJco = {
  name: "slim-jco",
  setup(bundler) {
    bundler.onResolve({ filter: /^@bytecodealliance\/preview2-shim$/ }, ({ resolveDir, kind }) =>
      bundler.resolve("../browser/index.js", { resolveDir, kind }),
    );
    bundler.onLoad({ filter: /jco-transpile\/dist\/tool-imports\.js$/ }, () => ({ contents: TOOL_IMPORTS }));
    // Each of these would load a tool as soon as it is imported. Only `wasm-tools.js` has a use for wasm-tools.
    const unused = /^(oxc-minify|\.\/(opt|asm|typegen|script|wasm-tools|wasm-tools-component)\.js)$/;
    bundler.onResolve({ filter: unused }, ({ importer }) =>
      /jco-transpile\/dist\/(index|transpile)\.js$/.test(importer) ? { path: "jco", namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: "unused" }, () => ({ contents: "module.exports = { tools: {} };" }));
  },
};

/** The tools' Wasm and the WIT of WASI, by their paths in dist/. */
export function jcoFiles() {
  const [, version] = /WASI_VERSION: string = "(.*)"/.exec(readFileSync("src/sandbox/load/outline.ts", "utf8"));
  const tools = readdirSync(`${TRANSPILER}/vendor`)
    .filter((name) => name.endsWith(".wasm"))
    .map((name) => compressed(`jco/${name}.br`, readFileSync(`${TRANSPILER}/vendor/${name}`)));
  const wit = readdirSync(`${WIT}/${version}`, { recursive: true })
    .filter((path) => path.endsWith(".wit"))
    .map((path) => [`wasi/${path}`, readFileSync(`${WIT}/${version}/${path}`)]);
  return [...tools, ...wit];
}

/** It takes seconds, so the last build's file serves again if it is right. */
function compressed(path, content) {
  const last = existsSync(`dist/${path}`) && readFileSync(`dist/${path}`);
  if (last && brotliDecompressSync(last).equals(content)) return [path, last];
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  return [path, brotliCompressSync(content, { params })];
}
