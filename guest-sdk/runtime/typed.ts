import call from "barbless:hook/call@1.1.0";
import { defineHook } from "../define-hook.js";
import type { EveryField } from "../shapes.js";
import type { Verdict } from "../verdicts.js";
import type * as wit from "../wit.generated.js";
import { isBuildStale, noteDependencies } from "./build-time.js";
import { beginCall, endCall, isInCall } from "./call.js";
import { confirmHandlers } from "./confirm-handlers.js";
import { isIdle, loop, resetLoop, runLoop } from "./jobs.js";
import { compile, describeError, type Program, type Run, scopeOf } from "./program.js";
import { rejections } from "./promise.js";
import { READERS, type Reader, toEvent } from "./typed-event.js";
import { type FromHost, witOption, witString } from "./wit.js";

type Handlers = Record<string, ((event: object) => unknown) | undefined>;

/** All fields are there, since the bindings look each one up. */
const PASS: FromHost<wit.Verdict> = {
  decision: "pass",
  reason: null,
  rewrite: null,
  context: null,
  message: null,
  halt: null,
};
const DECISIONS = Object.keys({ pass: true, allow: true, ask: true, deny: true } satisfies Record<wit.Decision, true>);
const TIMER_LEFT = "The hook answered while a timer was waiting, which never ran. Await it, clear it, or unref() it.";

/** What went wrong with work that the hook began and didn't await. The verdict stands, and the user is told. */
let lostWork: string | undefined;

/** Runs the hook's top-level code, and makes the `handler` of wit/world.wit. The build takes its snapshot after this. */
export function typedHook(program: Program): { handle(event: FromHost<wit.Event>): object } {
  rejections.onUnhandled = noteLost;
  const runTopLevel = topLevelOf(program);
  const built = inBuild(runTopLevel);
  const handled = Object.keys(built).filter((kind) => built[kind]);
  confirmHandlers(handled);
  return {
    handle(event) {
      const reader = READERS[event.tag] as Reader;
      beginCall();
      try {
        const handlers = isBuildStale() ? runTopLevel() : built;
        const answer = handlers[reader[0]]?.call(handlers, toEvent(reader, event.val));
        if (answer === undefined && isIdle() && !lostWork) return PASS;
        const verdict = toWitVerdict(awaited(answer, "Its handler"));
        if (loop.scheduler?.keepsAlive()) lostWork ??= TIMER_LEFT;
        if (!lostWork) return verdict;
        return { ...verdict, message: witString(verdict.message ? `${verdict.message}\n${lostWork}` : lostWork) };
      } catch (error) {
        throw witString(error instanceof Misuse ? error.message : `It threw ${describeError(error)}`);
      } finally {
        endCall();
        resetLoop();
        lostWork = undefined;
      }
    },
  };
}

/** The log belongs to a call, so what the top level prints is dropped. */
export function writeToLog(line: string): void {
  if (isInCall()) call.log(witString(line));
}

function noteLost(error: unknown): void {
  lostWork ??= `Work that the hook didn't await threw ${describeError(error)}`;
}

/** A fault that lies at no one place in the author's code. */
class Misuse extends Error {}

function topLevelOf(program: Program): () => Handlers {
  const require = (name: string): object => {
    const module = program.modules[name.replace(/^node:/, "")];
    if (!module) throw Object.assign(new Error(`Cannot find module '${name}'`), { code: "MODULE_NOT_FOUND" });
    return module;
  };
  // The top level runs in the build, and a built hook may lie anywhere.
  const locate = (name: string) => ({
    dirname: "/",
    filename: `/${name}`,
    meta: { url: `file:///${name}` },
    parent: {},
  });
  const scope = scopeOf(
    program,
    locate,
    require,
    (feature) => new Error(`A hook can't have ${feature}. Put it in a file.`),
  );
  let run: Run | undefined;
  return () => {
    run ??= compile(program);
    awaited(run(scope, require), "Its top-level code");
    return defineHook(scope.hook as object) as Handlers;
  };
}

function inBuild(runTopLevel: () => Handlers): Handlers {
  try {
    const handlers = noteDependencies(runTopLevel);
    if (lostWork) throw new Misuse(lostWork);
    // A timer that is dropped here has read the clock, so each call sets it anew.
    resetLoop();
    return handlers;
  } catch (error) {
    const cause = error instanceof Misuse ? error.message : `Its top-level code threw ${describeError(error)}`;
    throw new Error(witString(`<<failed ${JSON.stringify(cause.slice(0, 2000))} >>`));
  }
}

/** What `await` would give. All other work that is queued is done too, but no timer is waited for past the outcome. */
function awaited(value: unknown, who: string): unknown {
  const isPromise = typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
  if (!isPromise && isIdle()) return value;
  let outcome: (() => unknown) | undefined = isPromise ? undefined : () => value;
  if (isPromise) {
    (value as PromiseLike<unknown>).then(
      (result) => {
        outcome = () => result;
      },
      (error) => {
        outcome = () => {
          throw error;
        };
      },
    );
  }
  loop.onUncaught = (error) => {
    if (!outcome) throw error;
    noteLost(error);
  };
  runLoop(() => !outcome);
  if (!outcome) throw new Misuse(`${who} waits for a promise that nothing will settle. Resolve it, or don't await it.`);
  return outcome();
}

function toWitVerdict(answer: unknown): EveryField<wit.Verdict> | typeof PASS {
  if (answer === undefined || answer === null || answer === false) return PASS;
  const { decision = "pass", reason, rewrite, context, message, halt } = answer as Verdict;
  if (
    typeof answer !== "object" ||
    !DECISIONS.includes(decision) ||
    Object.keys(answer).some((key) => !(key in PASS))
  ) {
    const shown = (JSON.stringify(answer) ?? typeof answer).slice(0, 200);
    throw new Misuse(
      `Its handler returned ${shown}, which is no verdict. Return deny(), ask() or the like, or nothing.`,
    );
  }
  return {
    decision,
    reason: witOption(reason),
    rewrite: toWitRewrite(rewrite),
    context: witOption(context),
    message: witOption(message),
    halt: witOption(halt),
  };
}

function toWitRewrite(rewrite: Verdict["rewrite"]): wit.Rewrite | undefined {
  if (rewrite === undefined) return undefined;
  if (typeof rewrite === "string") return { tag: "command", val: witString(rewrite) };
  return { tag: "input", val: witString(JSON.stringify(rewrite)) };
}
