// Makes a component of one bundle. componentize-qjs runs the bundle's top level in Wasm, with no files, variables or
// network, but also with no limits: this process watches its own time and size, and the parent then kills it.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { componentize } from "componentize-qjs";
import { MAX_MODULE_BYTES } from "../event/limits.js";
import { WASI_VERSION, WIT_VERSION } from "../sandbox/load/outline.js";
import { messageOf } from "../system/errors.js";
import { packageFile } from "../system/package-files.js";
import { plainLine } from "../system/plain-text.js";
import { serveJob } from "../system/serve-job.js";
import { MIB } from "../system/units.js";
import type { BuildRecord, Bundle, SnapshotJob, SnapshotLimits } from "./records.js";

/** The engine's own compilation takes about 4 s and 300 MiB of these. */
const LIMITS: SnapshotLimits = { cpuMs: 30_000, memoryBytes: 768 * MIB };
const WATCH_MS = 10;

serveJob(({ bundle, limits = LIMITS }: SnapshotJob) =>
  Promise.race([overrun(limits), snapshot(bundle, writeWorld(bundle))]),
);

/** A hook whose handlers aren't the likely ones says so by guest-sdk/runtime/confirm-handlers.ts, and is built again. */
async function snapshot(bundle: Bundle, witPath: string, confirmed?: string[]): Promise<BuildRecord> {
  const handlers = confirmed ?? bundle.likelyHandlers;
  const jsSource = `const EXPECTED_HANDLERS = ${confirmed ? undefined : JSON.stringify(handlers.join())};${bundle.javascript}`;
  let component: Buffer;
  try {
    ({ component } = await componentize({ witPath, jsSource, sync: true }));
  } catch (error) {
    const actual = /<<handlers ([a-zA-Z,]{0,500}) >>/.exec(messageOf(error))?.[1];
    if (actual === undefined || confirmed) return { refusal: explain(messageOf(error)) };
    return snapshot(bundle, witPath, actual.match(/\w+/g) ?? []);
  }
  if (component.length > MAX_MODULE_BYTES) {
    return { refusal: `It is over ${MAX_MODULE_BYTES / MIB} MiB when built. Keep less data at its top level.` };
  }
  const events = handlers
    .filter((name) => name !== "other")
    .map((name) => name.charAt(0).toUpperCase() + name.slice(1));
  return { component, events };
}

function overrun({ cpuMs, memoryBytes }: SnapshotLimits): Promise<BuildRecord> {
  return new Promise((resolve) => {
    setInterval(() => {
      const { user, system } = process.cpuUsage();
      if ((user + system) / 1000 > cpuMs) {
        resolve({ refusal: `Its top-level code had not ended after ${cpuMs / 1000} s. Look for an endless loop.` });
      } else if (process.memoryUsage.rss() > memoryBytes) {
        resolve({ refusal: `Its top-level code took the build past ${memoryBytes / MIB} MiB of memory. Use less.` });
      }
    }, WATCH_MS);
  });
}

/** A world with only the interfaces that the bundle imports. */
function writeWorld({ kind, interfaces }: Bundle): string {
  mkdirSync("wit");
  cpSync(packageFile("dist/wasi"), "wit/deps", { recursive: true });
  cpSync(packageFile("wit"), "wit/deps/barbless", { recursive: true });
  const exported = kind === "typed" ? `barbless:hook/handler@${WIT_VERSION}` : `wasi:cli/run@${WASI_VERSION}`;
  const imports = interfaces.map((name) => `import ${name};`).join("\n");
  writeFileSync("wit/world.wit", `package barbless:built;\nworld built {\n${imports}\nexport ${exported};\n}\n`);
  return "wit";
}

/** guest-sdk/runtime/typed.ts puts the cause between marks, since the engine's report holds more. */
function explain(report: string): string {
  const cause = /<<failed ("(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*") >>/.exec(plainLine(report))?.[1];
  if (cause) return plainLine(JSON.parse(cause), 2000);
  if (/stack exhausted|out of bounds memory/.test(report)) {
    return "Its top-level code ran out of stack. Look for a recursion that doesn't end.";
  }
  return `It could not be made into a component: ${plainLine(report, 600)}`;
}
