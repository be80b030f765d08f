import { forEachEditedFile } from "../../agents/index.js";
import type { WasmHandler } from "../../config/hook.js";
import type { Received } from "../../event/event.js";
import { CANCELLED, type RunResult } from "../../event/outcome.js";
import { withheldFiles } from "../../sandbox/capabilities/withheld-files.js";
import type { Lane } from "../../sandbox/pool/lane.js";
import { Pool } from "../../sandbox/pool/pool.js";
import type { Job } from "../../sandbox/pool/worker-thread.js";
import type { Guest } from "../../sandbox/protocol.js";
import { textLength } from "../../sandbox/wit-values.js";
import { messageOf } from "../../system/errors.js";
import type { AdmittedHook } from "../../trust/admit.js";
import type { Call } from "../runner.js";
import { guestFor } from "./guests.js";
import { asShellWouldGive, inTime, overriddenDefaults } from "./moved-script.js";
import { readResult } from "./read-result.js";
import { type CallScope, scopeOf } from "./scope.js";
import { toWitEvent, toWitSession } from "./wit-event.js";

type WasmHook = AdmittedHook<WasmHandler>;

type Finish = (result: RunResult) => void;
type Send = (lane: Lane, job: Job, part: Call) => void;

/**
 * Runs some hooks on one event, and gives a result for each. Those of the quick lane go to a worker in one batch. In the
 * other lanes each goes alone, since it may wait or be slow. No hook waits for another to be built.
 */
export function runWasm(hooks: readonly WasmHook[], call: Call): Map<AdmittedHook, Promise<RunResult>> {
  const pool = Pool.during(call.surroundings.lifetime);
  const batch: Job[] = [];
  const sendBatch = (): void => sendTo(pool.quick, batch.splice(0), call);
  let isLate = false;
  const send: Send = (lane, job, part) => {
    if (lane !== pool.quick || part !== call) sendTo(lane, [job], part);
    // Hooks that come from the cache finish loading together, and would each start a worker otherwise.
    else if (batch.push(job) === 1 && isLate) setImmediate(sendBatch);
  };

  const results = new Map(hooks.map((hook) => [hook, start(hook, call, pool, send)]));
  if (batch.length > 0) sendBatch();
  isLate = true;
  return results;
}

/** Gives a hook's job to `send`: at once, if the hook has been loaded. */
function start(hook: WasmHook, call: Call, pool: Pool, send: Send): Promise<RunResult> {
  return new Promise((resolve) => {
    const lane = pool[hook.policy.lane];
    const finish = call.signal ? orOnAbort(call.signal, resolve) : resolve;
    const fail = (error: unknown): void => finish({ status: "failed", detail: messageOf(error) });
    const run = (guest: Guest): void => {
      const sendPart = (part: Call, done: Finish): void => send(lane, jobFor(guest, hook, part, done), part);
      if (guest.artifact.kind === "typed") sendPart(call, finish);
      else runClassic(hook, call, sendPart).then(finish, fail);
    };

    // Before a first load, so that the worker starts meanwhile.
    lane.warm();
    const guest = guestFor(hook, call, pool.closed);
    if (guest instanceof Promise) guest.then(run).catch(fail);
    else run(guest);
  });
}

/** A classic guest knows one file to an event, so it runs for each file of a patch. */
function runClassic(hook: WasmHook, call: Call, send: (part: Call, done: Finish) => void): Promise<RunResult> {
  const runPart = (received: Received): Promise<RunResult> =>
    new Promise((done) => send(received === call.received ? call : { ...call, received }, done));
  return forEachEditedFile(hook.dialect, call.received, runPart);
}

function sendTo(lane: Lane, jobs: readonly Job[], { received, signal, surroundings }: Call): void {
  const event = jobs.some(({ guest }) => guest.artifact.kind === "typed") ? toWitEvent(received.event) : undefined;
  const session = toWitSession(received.event.session);
  lane.send({ jobs, event, eventBytes: textLength(event), session, signal, isRehearsal: surroundings.isRehearsal });
}

function jobFor(guest: Guest, hook: WasmHook, call: Call, finish: Finish): Job {
  const warnings: string[] = hook.script?.defaults ? overriddenDefaults(hook, call).warnings : [];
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
        if (scope?.absent.size) warnings.push(...withheldFiles(scope));
        if (warnings.length > 0) result.warnings = [...new Set([...(result.warnings ?? []), ...warnings])];
        if (hook.script && result.reply) result.reply = asShellWouldGive(result.reply, hook);
        finish(inTime(readResult(result, hook.dialect, call.received), hook));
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
