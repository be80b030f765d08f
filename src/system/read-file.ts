import { closeSync, constants, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { attempt, causeOf, codeOf, InputError } from "./errors.js";
import { MIB } from "./units.js";

/** Reads a regular file of at most `maxBytes`; `undefined` if there is none. A pipe or a device can't make it wait. */
export function readBytes(path: string, maxBytes: number): Buffer | undefined {
  let descriptor: number;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new InputError(`${path} can't be opened (${causeOf(error)}). Check its permissions.`);
  }
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new InputError(`${path} is not a regular file. Put a file in its place.`);
    if (stats.size > maxBytes) {
      throw new InputError(`${path} is larger than the limit of ${maxBytes / MIB} MiB. Make it smaller.`);
    }
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** As `readBytes`, decoded as UTF-8 without a byte-order mark. */
export function readText(path: string, maxBytes: number): string | undefined {
  const bytes = readBytes(path, maxBytes);
  return bytes && new TextDecoder().decode(bytes);
}

/** A JSON file of Barbless's own that can be done without: `undefined` if it is missing, or doesn't fit the schema. */
export function readStored<Value>(path: string, schema: { parse(value: unknown): Value }): Value | undefined {
  return attempt(() => schema.parse(JSON.parse(readFileSync(path, "utf8"))));
}

/** Empty if the file can't be read. */
export function firstLine(path: string): string {
  const start = Buffer.alloc(256);
  try {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      return new TextDecoder().decode(start.subarray(0, readSync(descriptor, start))).split("\n")[0] ?? "";
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return "";
  }
}
