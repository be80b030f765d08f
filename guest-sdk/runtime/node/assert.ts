import { inspect } from "../web/inspect.js";
import { isDeepStrictEqual } from "./deep-equal.js";

type Message = string | Error | undefined;

class AssertionError extends Error {
  override name = "AssertionError";
  code = "ERR_ASSERTION";
}

function ok(value: unknown, message: Message = "The expression evaluated to a falsy value"): void {
  if (!value) throw message instanceof Error ? message : new AssertionError(message);
}

const comparing =
  (words: string, holds: (actual: never, expected: never) => boolean) =>
  (actual: never, expected: never, message: Message) => {
    if (!holds(actual, expected)) ok(false, message ?? `Expected ${inspect(actual)} ${words} ${inspect(expected)}`);
  };

const checks = {
  ...{ ok, AssertionError, fail: (message: Message = "Failed") => ok(false, message) },
  strictEqual: comparing("to be", Object.is),
  notStrictEqual: comparing("not to be", (a, b) => !Object.is(a, b)),
  deepStrictEqual: comparing("to equal", isDeepStrictEqual),
  notDeepStrictEqual: comparing("not to equal", (a, b) => !isDeepStrictEqual(a, b)),
  match: comparing("to match", (text: string, pattern: RegExp) => pattern.test(text)),
};

const callable = <Members>(members: Members) =>
  Object.assign((value: unknown, message?: Message) => ok(value, message), members);

export const strict = callable({
  ...checks,
  ...{ equal: checks.strictEqual, notEqual: checks.notStrictEqual, deepEqual: checks.deepStrictEqual },
});

// biome-ignore lint/suspicious/noDoubleEquals: this is what `assert.equal` means.
const isLooselyEqual = (a: unknown, b: unknown): boolean => a == b;

export default callable({
  ...checks,
  strict,
  equal: comparing("to be", isLooselyEqual),
  notEqual: comparing("not to be", (a, b) => !isLooselyEqual(a, b)),
});
