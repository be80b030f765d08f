// Files over wasi:filesystem, by absolute path. A failure is thrown as the bindings throw it, with an `error-code`.
import preopens from "wasi:filesystem/preopens@0.2.12";
import type { Datetime, DescriptorStat } from "../wasi.generated.js";
import { atEndOfCall, needCall, perCall } from "./call.js";
import { readToEnd, writeAll } from "./streams.js";
import { drop, type FromHost, type Handle, payloadOf, using, witString } from "./wit.js";

export type Stat = FromHost<DescriptorStat>;

export type Entry = { name: string; type: string };

/** An `edit` builds on what is there. */
export type Change = "edit" | "replace";

export interface OpenMode {
  read?: boolean;
  write?: boolean;
  append?: boolean;
  create?: boolean;
  exclusive?: boolean;
  truncate?: boolean;
  directory?: boolean;
}

const roots: () => [Handle, string][] = /* @__PURE__ */ perCall("Files", () => {
  const opened: [Handle, string][] = preopens.getDirectories();
  for (const [root] of opened) atEndOfCall(() => drop(root));
  return opened.sort(([, a], [, b]) => b.length - a.length);
});

/** Set by the parts of Node's `fs` that a script carries. */
export const fileHooks: {
  /** A file to read that doesn't come from wasi:filesystem. */
  served?(path: string): Handle | undefined;
  onAbsent?(path: string): void;
  placed?(path: string): string;
  /** These four are node/held-writes.ts. */
  heldAt?(path: string): string | undefined;
  hold?(path: string, change: Change): string | undefined;
  mend?(path: string): string | undefined;
  heldEntries?(path: string): Entry[];
} = {};

/** Calls `operate` with the preopened folder that holds `path`, and the way from there. */
export function at<Result>(path: string, operate: (root: Handle, way: string) => Result, change?: Change): Result {
  needCall("Files");
  if (!change) return onHost(fileHooks.heldAt?.(path) ?? path, operate);
  try {
    return onHost(path, operate);
  } catch (error) {
    const code = errorCodeOf(error);
    const copy = code === "access" ? fileHooks.hold?.(path, change) : code === "no-entry" && fileHooks.mend?.(path);
    if (!copy) throw error;
    return onHost(copy, operate);
  }
}

function onHost<Result>(named: string, operate: (root: Handle, way: string) => Result): Result {
  const path = fileHooks.placed?.(named) ?? named;
  for (const [root, name] of roots()) {
    const prefix = name.endsWith("/") ? name : `${name}/`;
    if (!`${path}/`.startsWith(prefix)) continue;
    try {
      return operate(root, witString(path.slice(prefix.length).replace(/^\/+/, "")) || ".");
    } catch (error) {
      if (errorCodeOf(error) === "no-entry") fileHooks.onAbsent?.(path);
      throw error;
    }
  }
  throw Object.assign(new Error(path), { payload: "access" });
}

export function errorCodeOf(error: unknown): string | undefined {
  const payload = payloadOf<unknown>(error);
  return typeof payload === "string" ? payload : undefined;
}

export function open(path: string, mode: OpenMode): Handle {
  const { read = false, write = false, create = false, exclusive = false, truncate = false, directory = false } = mode;
  const served = !write && fileHooks.served?.(path);
  if (served) return served;
  return at(
    path,
    (root, way) =>
      root.openAt({ symlinkFollow: true }, way, { create, exclusive, truncate, directory }, { read, write }),
    write ? (truncate ? "replace" : "edit") : undefined,
  );
}

export function readWhole(path: string): Uint8Array {
  return using(open(path, { read: true }), (file) => readToEnd(file.readViaStream(0n)));
}

export function writeWhole(path: string, bytes: Uint8Array, mode: OpenMode): void {
  using(open(path, mode), (file) => writeTo(file, bytes, mode.append ? undefined : 0));
}

/** Without a position, appends. */
export function writeTo(file: Handle, bytes: Uint8Array, position?: number): void {
  needCall("Files");
  if (position === undefined) {
    writeAll(file.appendViaStream(), bytes);
    return;
  }
  for (let done = 0; done < bytes.length; ) done += Number(file.write(bytes.subarray(done), BigInt(position + done)));
}

export function stat(path: string, symlinkFollow: boolean = true): Stat {
  return fileHooks.served?.(path)?.stat() ?? at(path, (root, way) => root.statAt({ symlinkFollow }, way));
}

export function entriesOf(path: string): Entry[] {
  const found: Entry[] = using(open(path, { read: true, directory: true }), (folder) =>
    using(folder.readDirectory(), (stream) => {
      const entries = [];
      for (let entry = stream.readDirectoryEntry(); entry; entry = stream.readDirectoryEntry()) entries.push(entry);
      return entries;
    }),
  );
  const held = fileHooks.heldEntries?.(path) ?? [];
  return held.length === 0 ? found : [...new Map([...held, ...found].map((entry) => [entry.name, entry])).values()];
}

/** Makes a folder and those above it. Returns the first that it had to make. It never asks to make one that is there. */
export function makeFolders(path: string): string | undefined {
  const existing = unlessAbsent(() => stat(path));
  if (existing?.type === "directory") return undefined;
  const first = existing ? undefined : makeFolders(parentOf(path));
  try {
    at(path, (root, way) => root.createDirectoryAt(way), "replace");
  } catch (error) {
    // Another call may have made it meanwhile.
    if (existing || errorCodeOf(error) !== "exist") throw error;
  }
  return first ?? path;
}

export function parentOf(path: string): string {
  return path.replace(/\/+[^/]*\/*$/, "") || "/";
}

export function unlessAbsent<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch (error) {
    const code = errorCodeOf(error);
    if (code === "no-entry" || code === "not-directory") return undefined;
    throw error;
  }
}

export function millisecondsOf(time: Datetime | null): number {
  return time ? Number(time.seconds) * 1000 + time.nanoseconds / 1e6 : 0;
}
