// What the package takes of jco: its transpiler and wasm-tools, without the optional passes and their 110 MB.
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { gzip } from "node:zlib";

const TRANSPILER = "node_modules/@bytecodealliance/jco-transpile";
const WIT = "node_modules/@bytecodealliance/jco/lib/wit/builtin";

export const WASI_LICENCE = `${WIT}/LICENSE.md`;

/** The tools get bytes and give bytes. jco's WASI for Node would start a thread for them, and open them the disk. */
const TOOL_IMPORTS = `
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { gunzipSync } from "node:zlib";
import { WASIShim } from "@bytecodealliance/preview2-shim/instantiation";

export const createToolImports = () => new WASIShim().getImportObject();
export const compileCoreModule = async ({ pathname }) =>
  WebAssembly.compile(gunzipSync(await readFile(new URL("jco/" + basename(pathname) + ".gz", import.meta.url))));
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
export async function jcoFiles() {
  const [, version] = /WASI_VERSION: string = "(.*)"/.exec(readFileSync("src/sandbox/load/outline.ts", "utf8"));
  const tools = readdirSync(`${TRANSPILER}/vendor`)
    .filter((name) => name.endsWith(".wasm"))
    .map(async (name) => [`jco/${name}.gz`, await promisify(gzip)(readFileSync(`${TRANSPILER}/vendor/${name}`))]);
  const wit = readdirSync(`${WIT}/${version}`, { recursive: true })
    .filter((path) => path.endsWith(".wit"))
    .map((path) => [`wasi/${path}`, readFileSync(`${WIT}/${version}/${path}`)]);
  return [...(await Promise.all(tools)), ...wit];
}
