import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../system/errors.js";
import { FileStamps } from "../../system/file-stamps.js";
import { saveFile } from "../../system/save-file.js";
import type { SourceOptions } from "../../toolchain/read-source.js";
import { buildHook } from "../publishing/build-hook.js";

const POLL_MS = 200;

/** Builds `source` into the file `output`, which a failure leaves as it was. Returns a line for the user. */
export async function writeHook(source: string, output: string, options: SourceOptions): Promise<string> {
  const startedAt = performance.now();
  const { bytes, kind, files } = await buildHook(source, options);
  if ([resolve(source), ...files].includes(resolve(output))) {
    throw new InputError(`${output} is one of the hook's sources. Name another file after -o.`);
  }
  saveFile(output, bytes);
  const what = kind === "typed" ? "typed hook" : "Node script";
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  return `Built ${output} (${what}, ${(bytes.length / 1e6).toFixed(2)} MB) in ${seconds} s.`;
}

/** As `writeHook`, again after each change, for ever. Polling sees an editor's rename, and a file that is yet to be. */
export async function* watchHook(
  source: string,
  output: string,
  options: SourceOptions,
): AsyncIterable<string | Error> {
  for (;;) {
    const stamps = new FileStamps();
    stamps.watch(source);
    yield await writeHook(source, output, { ...options, stamps }).catch((error: Error) => error);
    while (!stamps.changed()) await sleep(POLL_MS);
  }
}
