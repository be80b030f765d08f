import type { Run } from "../../event/outcome.js";

export interface HookSummary {
  hook: string;
  /** Runs that were not skipped. */
  calls: number;
  /** Milliseconds; absent if there was no call. */
  p50?: number;
  p99?: number;
  denials: number;
  /** Crashes, timeouts and limits. */
  failures: number;
  skips: number;
  /** Runs with a warning, such as a refused capability. */
  warnings: number;
}

/** One line for each hook, those that took the most time first. */
export function summarize(runs: readonly Run[]): HookSummary[] {
  const byHook = new Map<string, Run[]>();
  for (const run of runs) {
    const own = byHook.get(run.hook);
    if (own) own.push(run);
    else byHook.set(run.hook, [run]);
  }
  return [...byHook]
    .map(([hook, own]) => ({ summary: summaryOf(hook, own), total: own.reduce((sum, { ms }) => sum + ms, 0) }))
    .sort((a, b) => b.total - a.total)
    .map(({ summary }) => summary);
}

function summaryOf(hook: string, runs: readonly Run[]): HookSummary {
  const calls = runs.filter(({ status }) => status !== "skipped");
  const times = calls.map(({ ms }) => ms).sort((a, b) => a - b);
  const percentile = (percent: number): number | undefined => times[Math.ceil((times.length * percent) / 100) - 1];
  return {
    hook,
    calls: calls.length,
    p50: percentile(50),
    p99: percentile(99),
    denials: calls.filter(({ decision, waived }) => decision === "deny" && waived !== "exception").length,
    failures: calls.filter(({ status }) => status !== "ok").length,
    skips: runs.length - calls.length,
    warnings: runs.filter(({ warnings }) => warnings?.length).length,
  };
}
