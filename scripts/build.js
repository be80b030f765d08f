// Bundles the package into dist/.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { guestLibraries } from "./build-guest-libraries.js";
import { jcoFiles, slimJco } from "./build-jco.js";
import { notices } from "./build-licences.js";
import { writeIfChanged } from "./build-output.js";
import { cacheVersions } from "./build-versions.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** Barbless receives no webhook, and this part of a model's SDK comes without a licence file. */
const withoutWebhooks = {
  name: "without-webhooks",
  setup(bundler) {
    bundler.onResolve({ filter: /^standardwebhooks$/ }, ({ path }) => ({ path, namespace: "empty" }));
    bundler.onLoad({ filter: /^/, namespace: "empty" }, () => ({ contents: "module.exports = {};" }));
  },
};

const common = {
  absWorkingDir: process.cwd(),
  outdir: "dist",
  bundle: true,
  write: false,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  metafile: true,
  // Names stay, for the sake of stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  // Only what finds native code or other files beside itself is a dependency. All else is bundled.
  external: Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies),
  // proper-lockfile's two helpers would patch `fs` and take over the signals of an embedder's process.
  alias: { "graceful-fs": "node:fs", "signal-exit": "./scripts/on-exit.cjs" },
  plugins: [slimJco, withoutWebhooks],
  logOverride: { "empty-import-meta": "error" },
};

// A file named NAME.entry.ts is a program of its own (a worker, a child process), and becomes dist/NAME.js.
const { worker, launcher, launch, ...programs } = Object.fromEntries(
  readdirSync("src", { recursive: true })
    .filter((path) => path.endsWith(".entry.ts"))
    .map((path) => [basename(path, ".entry.ts"), `src/${path}`]),
);

const [versions, jco, libraries, ...bundles] = await Promise.all([
  cacheVersions(process.cwd()),
  jcoFiles(),
  guestLibraries(),
  build({
    ...common,
    entryPoints: { ...programs, index: "src/index.ts" },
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
  // These end up in other people's bundles and folders, so each is one file that needs no other.
  build({
    ...common,
    entryPoints: {
      "for-bundlers": "src/for-bundlers.ts",
      guest: "guest-sdk/index.ts",
      "openai-agents": "src/adapters/openai-agents.ts",
      "vercel-ai": "src/adapters/vercel-ai.ts",
    },
    format: "esm",
    // Other bundlers read comments in these.
    minifyWhitespace: false,
  }),
]);

const inHost = bundles.flatMap(({ metafile }) => Object.values(metafile.outputs).flatMap(heldBy));
const files = new Map([
  // Users' configs and agents' settings name this file.
  ["cli.cjs", '#!/usr/bin/env node\nimport("./commands.js");\n'],
  ...bundles.flatMap(({ outputFiles }) => outputFiles).map(({ path, contents }) => [basename(path), contents]),
  ...jco,
  ...libraries.files,
  ["THIRD-PARTY-LICENSES.txt", notices({ inHost, inHooks: libraries.inputs })],
]);
const topOf = (path) => path.split("/")[0];
files.set("contents.json", JSON.stringify([...new Set([...files.keys(), "cache-versions.json"].map(topOf))]));
// Last, so that no earlier program stores its results under a new version.
files.set("cache-versions.json", JSON.stringify(versions));
for (const [name, content] of files) writeIfChanged(`dist/${name}`, content, name === "cli.cjs" ? 0o755 : 0o644);

for (const entry of readdirSync("dist", { recursive: true, withFileTypes: true })) {
  const path = relative("dist", join(entry.parentPath, entry.name));
  // The later steps of `npm run build` keep these two folders in order.
  const isKept = files.has(path) || ["compiled", "types"].includes(topOf(path)) || path.endsWith(".draft");
  if (entry.isFile() && !isKept) rmSync(`dist/${path}`, { force: true });
}

function heldBy({ inputs }) {
  return Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0);
}
