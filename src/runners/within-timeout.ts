import type { Hook } from "../config/hook.js";
import { CANCELLED, type RunResult } from "../event/outcome.js";
import { messageOf } from "../system/errors.js";
import { MAX_TIMER_MS } from "../system/units.js";
import type { Call } from "./runner.js";

/** Ends by the hook's timeout, or when the caller cancels, even if `work` ignores its signal. A throw is a failure. */
export function withinTimeout(
  { timeoutMs }: Hook,
  call: Call,
  work: (signal: AbortSignal) => Promise<RunResult>,
): Promise<RunResult> {
  if (call.signal?.aborted) return Promise.resolve(CANCELLED);
  return new Promise((resolve) => {
    const controller = new AbortController();
    const end = (result: RunResult): void => {
      clearTimeout(timer);
      call.signal?.removeEventListener("abort", cancel);
      resolve(result);
      controller.abort();
    };
    const cancel = (): void => end(CANCELLED);
    const detail = `It had no answer after ${timeoutMs / 1000} s. Check the server, or raise its "timeout".`;
    const timer = setTimeout(() => end({ status: "timeout", detail }), Math.min(timeoutMs, MAX_TIMER_MS));
    call.signal?.addEventListener("abort", cancel);
    work(controller.signal).then(end, (error) => end({ status: "failed", detail: messageOf(error) }));
  });
}
