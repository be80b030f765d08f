// A step of `npm run build`. It fills the cache that ships in the package, so that no user compiles what all need.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CompiledCache, SHIPPED_CACHE } from "../sandbox/load/cache.js";
import { compile } from "../sandbox/load/compile.js";
import { hostComponent } from "../sandbox/load/host-signatures.js";
import type { Compiled } from "../sandbox/load/records.js";
import { sha256 } from "../system/digest.js";
import { readyMadeNames, readyMadeSource } from "../system/ready-made.js";
import { userFolders } from "../system/user-folders.js";
import { skipWasmOptimizer } from "../system/v8-flags.js";
import { readSource, type Source } from "./read-source.js";

const typed = (calls: string): string =>
  `import { env, exec, files, git, state, transcript } from "barbless/guest"; export default { stop() { ${calls} } };`;

/** Hooks that import the same interfaces have the same bindings. These stand for other people's usual hooks. */
const SAMPLES = [
  ...["", "state.keys()", "git.root()", "exec('a')", "files.read('a')", "env('a')", "transcript.tail()"].map(typed),
  "console.log(1);",
  'console.log(require("fs").readFileSync(0, "utf8"));',
];

skipWasmOptimizer();
const cacheFolder = userFolders().cache;
const cache = new CompiledCache(cacheFolder);
const drafts = mkdtempSync(join(tmpdir(), "barbless-samples-"));
process.on("exit", () => rmSync(drafts, { recursive: true }));

const shipped = new Set([cache.ship("host", "all", await hostComponent(cache))]);

/** What hasn't changed comes from the user's cache. */
async function build(entry: string): Promise<Source & Compiled> {
  const source = await readSource(entry, { cacheFolder });
  return { ...source, ...(await compile((await source.build()).component, cache)) };
}

/** Barbless's own code needs no trial. */
function shipCode({ artifact, cores, bindings }: Compiled, isWanted: (key: string) => boolean): void {
  const parts = Object.values(bindings?.modules ?? {}).filter((part) => typeof part !== "number");
  if (artifact.bindings && bindings) shipped.add(cache.ship("bindings", artifact.bindings, bindings));
  for (const [index, key] of artifact.cores.entries()) {
    const core = cores[index];
    if (!core || !isWanted(key)) continue;
    shipped.add(cache.ship("cores", key, core));
    parts.push(core);
  }
  for (const { bytes } of parts) shipped.add(cache.ship("trials", sha256(bytes), true));
}

async function shipHook(name: string): Promise<void> {
  const hook = await build(readyMadeSource(name));
  const { digest, cacheKey, size } = hook;
  shipCode(hook, () => true);
  shipped.add(cache.ship("artifacts", cacheKey, hook.artifact));
  shipped.add(new CompiledCache(cacheFolder, "readyMade").ship("hooks", name, { digest, cacheKey, size }));
}

async function shipBindings(sample: string, index: number): Promise<void> {
  const entry = join(drafts, `${index}.js`);
  writeFileSync(entry, sample);
  shipCode(await build(entry), () => false);
}

await Promise.all([...readyMadeNames().map(shipHook), ...SAMPLES.map(shipBindings)]);
for (const name of readdirSync(SHIPPED_CACHE)) if (!shipped.has(name)) rmSync(join(SHIPPED_CACHE, name));
