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

await build({
  absWorkingDir: root,
  entryPoints: [{ in: "src/index.ts", out: "index" }, { in: "guest-sdk/index.ts", out: "guest" }, ...programs],
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external,
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  logLevel: "warning",
});

chmodSync(`${root}dist/cli.js`, 0o755);

function existingBundles() {
  return readdirSync(root).includes("dist") ? readdirSync(`${root}dist`).filter((name) => name.endsWith(".js")) : [];
}
