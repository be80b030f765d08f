import { HostError } from "../host-error.js";

/** A resource of the host. Its methods are those of its WIT. */
// biome-ignore lint/suspicious/noExplicitAny: the WIT is the type.
export type Handle = any;

/** The bindings panic on a value that is no string, or that holds half a surrogate pair. */
export function witString(value: unknown): string {
  return (String(value) as string & { toWellFormed(): string }).toWellFormed();
}

export function witOption(value: unknown): string | undefined {
  return value === undefined || value === null ? undefined : witString(value);
}

/** The error case of a WIT result, which the bindings throw. */
export function payloadOf<Payload = { tag: string; val?: unknown }>(error: unknown): Payload | undefined {
  return (error as { payload?: Payload } | undefined)?.payload;
}

/** Calls a function whose error case is `host-error`. */
export function asking<Result>(request: () => Result): Result {
  try {
    return request();
  } catch (error) {
    const payload = payloadOf<{ tag: HostError["kind"]; val: string }>(error);
    throw payload ? new HostError(payload.tag, payload.val) : error;
  }
}

export function drop(handle: Handle): void {
  handle[Symbol.dispose]();
}

/** Lends a handle to `use`, and then drops it: the host reuses an instance only if none is open. */
export function using<Result>(handle: Handle, use: (handle: Handle) => Result): Result {
  try {
    return use(handle);
  } finally {
    drop(handle);
  }
}

/** The bindings give `none` as null. The SDK's types say undefined. */
export function withoutNulls<Fields extends object>(record: Fields): Fields {
  for (const key in record) if (record[key] === null) record[key] = undefined as never;
  return record;
}
