import { dependsOnCall } from "./build-time.js";

let running = false;
let refuse: (() => never) | undefined;
let cleanups: (() => void)[] = [];

export function beginCall(): void {
  running = true;
  refuse = undefined;
}

/** From now on `needCall` calls this, which throws: a script that has exited must have no more effects. */
export function sealCall(refusal: (() => never) | undefined): void {
  refuse = refusal;
}

export function endCall(): void {
  running = false;
  if (cleanups.length === 0) return;
  const due = cleanups.reverse();
  cleanups = [];
  for (const cleanup of due) cleanup();
}

/** False while the build runs the hook's top-level code. */
export function isInCall(): boolean {
  return running;
}

export function needCall(what: string): void {
  refuse?.();
  if (running) return;
  // The code may catch this and go on with a default.
  dependsOnCall();
  throw new Error(`${what} can't be used at the top level, which runs once, in the build. Move it into a handler.`);
}

export function atEndOfCall(cleanup: () => void): void {
  cleanups.push(cleanup);
}

/** A value that is made when it is first needed, and forgotten when the call ends. */
export function perCall<Value extends object>(what: string, make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    if (value) return value;
    needCall(what);
    value = make();
    atEndOfCall(() => (value = undefined));
    return value;
  };
}
