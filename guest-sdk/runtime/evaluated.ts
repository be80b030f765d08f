// The build rewrites each `async` function, since the engine's own never resume. Code in a string escapes the build.

/** What the build puts in place of `eval`. See src/toolchain/checked-eval.ts. */
export interface Evaluation {
  /** Goes around the argument of a direct `eval`, which must stay one to see its caller's variables. */
  checked(code: unknown): unknown;
  eval(code: unknown): unknown;
}

const ASYNC_WORD = /\b(?:async|await)\b/g;

const NativeFunction = Function;

/** Has `Function` and `eval` throw the error of `refusal` for code that is asynchronous. */
export function refuseAsyncText(refusal: (feature: string) => Error): Evaluation {
  // A word with an escape in it is still good in a name, a string or a comment, but it is no keyword.
  const check = (parts: unknown[]): void => {
    if (!parts.some((part) => String(part).search(ASYNC_WORD) >= 0)) return;
    try {
      NativeFunction(...parts.map((part) => String(part).replace(ASYNC_WORD, (word) => `\\u0061${word.slice(1)}`)));
    } catch {
      throw refusal("async code in eval or Function");
    }
  };
  const make = (target: FunctionConstructor, parts: unknown[], newTarget: object = target): object => {
    check(parts);
    return Reflect.construct(target, parts, newTarget as FunctionConstructor);
  };
  globalThis.Function = new Proxy(NativeFunction, {
    construct: make,
    apply: (target, _, parts) => make(target, parts),
  });
  NativeFunction.prototype.constructor = Function;

  const checked = (code: unknown): unknown => {
    if (typeof code === "string") check([code]);
    return code;
  };
  // biome-ignore lint/security/noGlobalEval: this is the hook's own code, inside Wasm.
  return { checked, eval: (code) => globalThis.eval(checked(code) as string) };
}
