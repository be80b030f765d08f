// Builds hooks into the cache, and ends. See build-ahead.ts.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { loadArtifact } from "../../sandbox/load/load.js";
import { sha256 } from "../../system/digest.js";
import { lock } from "../../system/lock.js";
import { readModule } from "../../toolchain/module.js";
import type { BuildOrder } from "./build-ahead.js";

/** A project may have many hooks, each as slow to build as the limits let it be. */
const MAX_MS = 600_000;

const { cacheFolder, builds } = (await json(process.stdin)) as BuildOrder;
const signal = AbortSignal.timeout(MAX_MS);
setTimeout(() => process.exit(), MAX_MS + 5_000);
mkdirSync(cacheFolder, { recursive: true, mode: 0o700 });

/** `undefined` if another builder has it. */
const take = (what: unknown): Promise<(() => Promise<void>) | undefined> =>
  lock(join(cacheFolder, `building-${sha256(JSON.stringify(what))}`), {
    realpath: false,
    stale: 60_000,
    onCompromised: () => process.exit(),
  }).catch(() => undefined);

// However many events find the same hooks unbuilt, one builder is at work on them.
if (await take(builds)) {
  for (const { path, untrusted, options } of builds) {
    if (signal.aborted) break;
    const release = await take([path, options]);
    if (!release) continue;
    await readModule(path, { ...options, signal })
      .then((module) => loadArtifact(module, { path, cacheFolder, untrusted, signal, onMiss() {} }))
      // The hook's own event reports the fault.
      .catch(() => {});
    await release();
  }
}
process.exit();
