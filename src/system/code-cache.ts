// V8's compiled code, kept between runs of `barbless dispatch`, which would spend most of its time parsing.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";
import { packageFile } from "./package-files.js";
import { replaceFile } from "./replace-file.js";

const FOLDER_KEY = "barbless code cache";
const CHECKSUM_BYTES = 32;

const unkept = new Map<string, Script>();

/** Turns the cache on, for this thread and the workers that it starts. */
export function useCodeCache(cacheFolder: string): void {
  setEnvironmentData(FOLDER_KEY, join(cacheFolder, "compiled-code"));
}

/** Runs `body` as a function whose parameters are the keys of `scope`. */
export function evaluate<Result>(body: string, scope: Record<string, unknown>, filename: string): Result {
  const source = `(function (${Object.keys(scope)}) {${body}\n})`;
  const folder = getEnvironmentData(FOLDER_KEY) as string | undefined;
  const file = folder && join(folder, digestOf(process.version, source).toString("hex"));
  const cachedData = file ? read(file) : undefined;
  const script = new Script(source, { filename, cachedData });
  if (file && (!cachedData || script.cachedDataRejected)) unkept.set(file, script);
  return script.runInThisContext()(...Object.values(scope));
}

/** As `require`, for one of the package's CommonJS bundles. */
export function requireBundle<Exports>(name: string): Exports {
  const path = packageFile(`dist/${name}.cjs`);
  const module = { exports: {} };
  evaluate(readFileSync(path, "utf8"), { module, require: createRequire(path), __filename: path }, path);
  return module.exports as Exports;
}

/** Call this after the work: V8 compiles a function when it first runs. */
export function keepCompiledCode(): void {
  for (const [file, script] of unkept) {
    unkept.delete(file);
    const data = script.createCachedData();
    try {
      replaceFile(file, Buffer.concat([digestOf(file, data), data]), { private: true, durable: false });
    } catch {
      // The next run parses again.
    }
  }
}

/** V8 would crash on damaged code. */
function read(file: string): Buffer | undefined {
  try {
    const entry = readFileSync(file);
    const data = entry.subarray(CHECKSUM_BYTES);
    return digestOf(file, data).equals(entry.subarray(0, CHECKSUM_BYTES)) ? data : undefined;
  } catch {
    return undefined;
  }
}

function digestOf(label: string, content: string | Uint8Array): Buffer {
  return createHash("sha256").update(label).update(content).digest();
}
