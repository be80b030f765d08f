// Bundles the package into dist/.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { writeIfChanged } from "./build-output.js";
import { cacheVersions } from "./build-versions.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const common = {
  absWorkingDir: process.cwd(),
  outdir: "dist",
  bundle: true,
  write: false,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  // These find native code or other files beside themselves, or are large and seldom loaded.
  external: ["@anthropic-ai/sdk", "@bytecodealliance/jco", "componentize-qjs", "esbuild", "openai", "piscina", "tar"],
  logOverride: { "empty-import-meta": "error" },
};

// A file named NAME.entry.ts is a program of its own (a worker, a child process), and becomes dist/NAME.js.
const { worker, launcher, launch, ...programs } = Object.fromEntries(
  readdirSync("src", { recursive: true })
    .filter((path) => path.endsWith(".entry.ts"))
    .map((path) => [basename(path, ".entry.ts"), `src/${path}`]),
);

const [versions, ...bundles] = await Promise.all([
  cacheVersions(process.cwd()),
  build({
    ...common,
    entryPoints: { ...programs, index: "src/index.ts", guest: "guest-sdk/index.ts" },
    format: "esm",
    splitting: true,
    // Bundled CommonJS packages call require() for Node's own modules.
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
  }),
  // piscina requires this file. On Node 20, ending a thread while it requires an ES module aborts the process.
  build({ ...common, entryPoints: { worker }, format: "cjs", outExtension: { ".js": ".cjs" } }),
  // These run before each start of an agent, and Node loads one CommonJS file sooner than many ES modules.
  build({
    ...common,
    entryPoints: { launcher, launch },
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    minify: true,
    supported: { "dynamic-import": false },
    alias: { "node:crypto": "./src/commands/setup/late-crypto.ts" },
    define: { "import.meta.url": "__url" },
    banner: { js: 'const __url=require("node:url").pathToFileURL(__filename).href;' },
  }),
]);

const files = new Map([
  // Users' configs and agents' settings name this file.
  ["cli.cjs", '#!/usr/bin/env node\nimport("./commands.js");\n'],
  ...bundles.flatMap(({ outputFiles }) => outputFiles).map(({ path, contents }) => [basename(path), contents]),
  // Last, so that no earlier program stores its results under a new version.
  ["cache-versions.json", JSON.stringify(versions)],
]);
mkdirSync("dist", { recursive: true });
for (const [name, content] of files) writeIfChanged(`dist/${name}`, content, name === "cli.cjs" ? 0o755 : 0o644);
for (const name of readdirSync("dist")) if (/\.c?js$/.test(name) && !files.has(name)) rmSync(`dist/${name}`);
