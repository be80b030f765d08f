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
const isWorker = ({ out }) => out === "worker";

await build({
  ...common,
  entryPoints: [
    { in: "src/index.ts", out: "index" },
    { in: "guest-sdk/index.ts", out: "guest" },
    ...programs.filter((program) => !isWorker(program)),
  ],
  splitting: true,
  format: "esm",
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});

// piscina loads a worker with require(). On Node 20, ending a thread while it requires an ES module aborts the process.
await build({ ...common, entryPoints: programs.filter(isWorker), format: "cjs", outExtension: { ".js": ".cjs" } });

chmodSync(`${root}dist/cli.js`, 0o755);

function existingBundles() {
  return readdirSync(root).includes("dist") ? readdirSync(`${root}dist`).filter((name) => /\.c?js$/.test(name)) : [];
}
