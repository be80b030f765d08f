import { HostError } from "../host-error.js";
import type * as wit from "../wit.generated.js";

/** A value as the bindings give it. The generated types say `undefined` for `none`, where these give null. */
export type FromHost<Value> = Value extends undefined
  ? null
  : Value extends Uint8Array | Uint32Array | string | number | bigint | boolean
    ? Value
    : { [Name in keyof Value]-?: FromHost<Value[Name]> | (undefined extends Value[Name] ? null : never) };

/** An interface of the host, as a module. */
export type Imported<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => FromHost<Result>
    : never;
};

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
export function payloadOf<Payload>(error: unknown): Payload | undefined {
  return (error as { payload?: Payload } | undefined)?.payload;
}

/** Calls a function whose error case is `host-error`. */
export function asking<Result>(request: () => Result): Result {
  try {
    return request();
  } catch (error) {
    const payload = payloadOf<wit.HostError>(error);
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

type WithoutNulls<Fields> = {
  [Name in keyof Fields]: Exclude<Fields[Name], null> | (null extends Fields[Name] ? undefined : never);
};

/** Changes the record in place. */
export function withoutNulls<Fields>(record: Fields): WithoutNulls<Fields> {
  for (const key in record) if (record[key] === null) record[key] = undefined as never;
  return record as WithoutNulls<Fields>;
}
