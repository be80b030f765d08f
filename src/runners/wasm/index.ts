import { forEachEditedFile } from "../../agents/index.js";
import type { WasmHandler } from "../../config/hook.js";
import type { Received } from "../../event/event.js";
import { CANCELLED, type RunResult } from "../../event/outcome.js";
import { Pool } from "../../sandbox/pool/pool.js";
import type { Job } from "../../sandbox/pool/worker-thread.js";
import type { Guest } from "../../sandbox/protocol.js";
import { messageOf } from "../../system/errors.js";
import type { AdmittedHook } from "../../trust/admit.js";
import type { Call, Runner } from "../runner.js";
import { guestFor } from "./guests.js";
import { readResult } from "./read-result.js";
import { type CallScope, scopeOf } from "./scope.js";
import { sendAlone, sendTogether } from "./trips.js";

type WasmHook = AdmittedHook<WasmHandler>;

type Finish = (result: RunResult) => void;

export const runWasm: Runner<WasmHandler> = (hook, call) =>
  new Promise<RunResult>((resolve) => {
    const pool = Pool.during(call.surroundings.lifetime);
    const lane = pool[hook.policy.lane];
    const finish = call.signal ? orOnAbort(call.signal, resolve) : resolve;
    const send = (guest: Guest, part: Call, done: Finish): void =>
      (lane === pool.quick ? sendTogether : sendAlone)(lane, jobFor(guest, hook, part, done), part);
    const start = (guest: Guest): void => {
      if (guest.artifact.kind === "typed") send(guest, call, finish);
      else runClassic(hook, call, (part, done) => send(guest, part, done)).then(finish, fail);
    };
    const fail = (error: unknown): void => finish({ status: "failed", detail: messageOf(error) });

    // Before a first load, so that the worker starts meanwhile.
    lane.warm();
    const guest = guestFor(hook, call, pool.closed);
    if (!(guest instanceof Promise)) return start(guest);
    guest.then(start).catch(fail);
  });

/** A classic guest knows one file to an event, so it runs for each file of a patch. */
function runClassic(hook: WasmHook, call: Call, send: (part: Call, done: Finish) => void): Promise<RunResult> {
  const runPart = (received: Received): Promise<RunResult> =>
    new Promise((done) => send(received === call.received ? call : { ...call, received }, done));
  return forEachEditedFile(hook.dialect, call.received, runPart);
}

function jobFor(guest: Guest, hook: WasmHook, call: Call, finish: Finish): Job {
  const warnings: string[] = [];
  const warn = (warning: string): void => void warnings.push(warning);
  let scope: CallScope | undefined;
  return {
    guest,
    scope(signal) {
      scope ??= scopeOf(guest, hook, call);
      return { ...scope, signal, warn };
    },
    finish(result) {
      try {
        if (warnings.length > 0) result.warnings = [...new Set([...(result.warnings ?? []), ...warnings])];
        finish(readResult(result, hook.dialect, call.received));
      } catch (error) {
        finish({ status: "failed", detail: messageOf(error) });
      }
    },
  };
}

/** A cancelled call ends at once, even while its hook is being built or waits for a worker. */
function orOnAbort(signal: AbortSignal, resolve: Finish): Finish {
  const cancel = (): void => resolve(CANCELLED);
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  return (result) => {
    signal.removeEventListener("abort", cancel);
    resolve(result);
  };
}
