import * as contents from "./fs-contents.js";
import * as paths from "./fs-paths.js";
import { withGaps } from "./missing.js";

type Operation = (...args: never[]) => unknown;

const { constants, encodingIn: _, ...contentOperations } = contents;

/** The functions whose names end in `Sync`. The other two forms are made from them. */
export const SYNC: Record<string, Operation> = { ...contentOperations, ...paths };

const later =
  (operation: Operation, ...first: unknown[]) =>
  (...args: unknown[]): Promise<unknown> =>
    new Promise((resolve) => resolve(Reflect.apply(operation, undefined, [...first, ...args])));

function fileHandle(fd: number): object {
  const { readSync, writeSync, readFileSync, writeFileSync, fstatSync, ftruncateSync, fsyncSync, closeSync } = contents;
  const handle = {
    fd,
    read: later((buffer: Uint8Array, ...range: []) => ({ bytesRead: readSync(fd, buffer, ...range), buffer })),
    write: later((buffer: unknown, ...range: []) => ({ bytesWritten: writeSync(fd, buffer, ...range), buffer })),
    ...{ readFile: later(readFileSync, fd), writeFile: later(writeFileSync, fd), appendFile: later(writeFileSync, fd) },
    ...{ stat: later(fstatSync, fd), truncate: later(ftruncateSync, fd), sync: later(fsyncSync, fd) },
    close: later(closeSync, fd),
  };
  return withGaps("FileHandle", handle, "chmod chown createReadStream createWriteStream datasync readLines utimes");
}

export default {
  ...Object.fromEntries(
    Object.entries(SYNC)
      .filter(([name]) => !/^(f|exists|close|readSync|writeSync)/.test(name))
      .map(([name, operation]) => [name.replace("Sync", ""), later(operation)]),
  ),
  open: later((name: unknown, flags?: string) => fileHandle(contents.openSync(name, flags))),
  constants,
};
