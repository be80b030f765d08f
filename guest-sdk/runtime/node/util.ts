import { format, inspect } from "../web/inspect.js";
import { TextDecoder, TextEncoder } from "../web/text-coding.js";
import { isDeepStrictEqual } from "./deep-equal.js";
import { withGaps } from "./missing.js";
import { parseArgs } from "./parse-args.js";

type Callable = (...args: unknown[]) => unknown;

const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it strips.
const TERMINAL_CODES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

function promisify(original: Callable): Callable {
  return (
    Reflect.get(original, PROMISIFIED) ??
    function (this: unknown, ...args: unknown[]) {
      return new Promise((resolve, reject) =>
        original.call(this, ...args, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value))),
      );
    }
  );
}

const isA = (type: new (...args: never[]) => unknown) => (value: unknown) => value instanceof type;

const types = {
  ...{ isDate: isA(Date), isRegExp: isA(RegExp), isMap: isA(Map), isSet: isA(Set), isPromise: isA(Promise) },
  ...{ isNativeError: isA(Error), isUint8Array: isA(Uint8Array), isArrayBuffer: isA(ArrayBuffer) },
};

export default {
  ...{ format, isDeepStrictEqual, parseArgs, TextDecoder, TextEncoder, isArray: Array.isArray },
  types: withGaps("util.types", types, "isAsyncFunction isProxy isTypedArray isBoxedPrimitive isAnyArrayBuffer"),
  inspect: Object.assign(inspect, { custom: Symbol.for("nodejs.util.inspect.custom") }),
  promisify: Object.assign(promisify, { custom: PROMISIFIED }),
  deprecate: (original: Callable): Callable => original,
  debuglog: (): Callable => () => {},
  stripVTControlCharacters: (text: string): string => text.replace(TERMINAL_CODES, ""),
  /** A hook's output is never a terminal. */
  styleText: (_style: unknown, text: string): string => text,
  inherits(child: Callable, parent: Callable): void {
    Object.setPrototypeOf(Object.assign(child, { super_: parent }).prototype, parent.prototype);
  },
};
