// Bundles the package into dist/. Bundling is for start-up time: a one-shot dispatch loads a few files, not hundreds.
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

// These find native code or other files beside themselves, or are large and seldom loaded.
const external = [
  "@anthropic-ai/sdk",
  "@bytecodealliance/jco",
  "componentize-qjs",
  "esbuild",
  "openai",
  "piscina",
  "tar",
];

// A file named NAME.entry.ts is a program of its own (a worker, a child process), and becomes dist/NAME.js.
const programs = readdirSync(`${root}src`, { recursive: true })
  .filter((path) => path.endsWith(".entry.ts"))
  .map((path) => ({ in: `src/${path}`, out: path.replace(/^.*\//, "").replace(".entry.ts", "") }));

for (const name of existingBundles()) rmSync(`${root}dist/${name}`);

const common = {
  absWorkingDir: root,
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external,
  logLevel: "warning",
};
// CommonJS starts faster. And on Node 20, ending a thread while it requires an ES module aborts the process.
const isCommonJs = ({ out }) => ["cli", "dispatch", "worker", "run-task"].includes(out);

await build({
  ...common,
  entryPoints: [
    { in: "src/index.ts", out: "index" },
    { in: "guest-sdk/index.ts", out: "guest" },
    ...programs.filter((program) => !isCommonJs(program)),
  ],
  splitting: true,
  format: "esm",
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});

// piscina finds its worker's file by __dirname. That file must fit the bundled part, so package.json pins the version.
const PRELUDE = `"use strict";
const __url = require("node:url").pathToFileURL(__filename).href;
const __piscina = { get folder() { return require("node:path").dirname(require.resolve("piscina")); } };`;

for (const program of programs.filter(isCommonJs))
  await build({
    ...common,
    entryPoints: [program],
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    // piscina is slow to load from its many files. The other two are large, and few events need them.
    external: [...external.filter((name) => name !== "piscina"), "re2js", "yaml"],
    minify: true,
    lineLimit: 500,
    define: { "import.meta.url": "__url", __dirname: "__piscina.folder" },
    banner: { js: PRELUDE },
    // Cached code can't call import(), so that becomes require().
    supported: { "dynamic-import": program.out === "cli" },
  });

chmodSync(`${root}dist/cli.cjs`, 0o755);

function existingBundles() {
  return readdirSync(root).includes("dist") ? readdirSync(`${root}dist`).filter((name) => /\.c?js$/.test(name)) : [];
}
