import { queueTask } from "../jobs.js";
import { invalidType } from "./buffer.js";
import { constants, encodingIn, type Options, readFileSync, writeFileSync } from "./fs-contents.js";
import { existsSync } from "./fs-paths.js";
import promises, { SYNC } from "./fs-promises.js";
import { Dirent, Stats } from "./fs-stats.js";
import { withGaps } from "./missing.js";
import { Sink, Source } from "./pipes.js";

type StreamOptions = Options & { fd?: number; start?: number; end?: number; flags?: string };

/** The work is done at once, and only its callback waits. */
function withCallback(operation: (...args: never[]) => unknown) {
  return (...args: unknown[]): void => {
    const callback = args.pop();
    if (typeof callback !== "function") throw invalidType("cb", "function", callback);
    try {
      const result = Reflect.apply(operation, undefined, args);
      queueTask(() => callback(null, result));
    } catch (error) {
      queueTask(() => callback(error));
    }
  };
}

function createReadStream(name: unknown, options?: StreamOptions): Source {
  const { fd, start, end = Number.POSITIVE_INFINITY } = options ?? {};
  const stream = new Source(() => (readFileSync(fd ?? name) as Uint8Array).subarray(start, end + 1));
  stream.readableEncoding = encodingIn(options) ?? null;
  return stream;
}

function createWriteStream(name: unknown, options?: StreamOptions): Sink {
  let hasFailed = false;
  const write = (chunk: string | Uint8Array, flag: string = "a"): void => {
    try {
      if (!hasFailed) writeFileSync(options?.fd ?? name, chunk, { flag });
    } catch (error) {
      hasFailed = true;
      queueTask(() => stream.emit("error", error));
    }
  };
  const stream = new Sink(write);
  write("", options?.flags ?? "w");
  queueTask(() => hasFailed || ["open", "ready"].map((event) => stream.emit(event)));
  return stream;
}

export default {
  ...SYNC,
  ...Object.fromEntries(Object.entries(SYNC).map(([name, sync]) => [name.replace("Sync", ""), withCallback(sync)])),
  exists: (name: unknown, callback: (exists: boolean) => void) => queueTask(() => callback(existsSync(name))),
  promises: withGaps("fs.promises", promises, "chown link opendir statfs watch glob"),
  ...{ createReadStream, createWriteStream, constants, Stats, Dirent, F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4 },
};
