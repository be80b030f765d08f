import { DEFAULT_WASM_MEMORY_MB, DEFAULT_WASM_TIMEOUT_MS, defaultFuel } from "../../event/limits.js";
import type { Run } from "../../event/outcome.js";
import { plainLine, plainText } from "../../system/plain-text.js";
import { MIB } from "../../system/units.js";
import type { HookUnderTest } from "./hook-under-test.js";
import type { CaseResult, Trial } from "./run-cases.js";

interface Usage {
  ms: number;
  fuel: number;
  memoryBytes: number;
}

/** The default fuel is that of the smallest event. */
export function limitsOf({ requested: { timeout, limits } }: HookUnderTest): Usage {
  return {
    ms: timeout ? timeout * 1000 : DEFAULT_WASM_TIMEOUT_MS,
    fuel: limits?.fuel ?? defaultFuel(),
    memoryBytes: (limits?.memoryMb ?? DEFAULT_WASM_MEMORY_MB) * MIB,
  };
}

/** One line, and under it what went wrong, said once for all agents that agree. */
export function describeResult({ name, ok, trials }: CaseResult): string {
  const title = plainLine(name, 48).padEnd(48);
  if (trials.length === 0) return `  ${ok ? "skip" : "FAIL"}  ${title} none of its agents has this event or tool`;
  const decisions = [...new Set(trials.map(({ decision }) => decision))].join("/");
  const agents = trials.flatMap(({ agent }) => agent ?? []).join(" ");
  const { ms, fuel, memoryBytes } = peakOf(trials);
  const usage = trials.some(({ run }) => run)
    ? `${ms.toFixed(1).padStart(7)} ms ${count(fuel).padStart(6)} fuel ${mebibytes(memoryBytes).padStart(9)}`
    : "not matched".padStart(32);

  const notes = new Map<string, string[]>();
  for (const { agent, faults, reason, run } of trials) {
    const log = faults.length > 0 && run?.log ? [`It logged: ${run.log.trim()}`] : [];
    const why = reason && (!agent || faults.length > 0) ? [`Its reason: ${reason}`] : [];
    for (const note of [...faults, ...log, ...why]) {
      notes.set(note, [...(notes.get(note) ?? []), ...(agent ? [agent] : [])]);
    }
  }
  return [
    `  ${ok ? "ok  " : "FAIL"}  ${title} ${decisions.padEnd(5)}${usage}  ${agents}`.trimEnd(),
    ...[...notes].map(([note, who]) =>
      plainText(`${who.length > 0 ? `${who.join(", ")}: ` : ""}${note}`).replace(/^/gm, "        "),
    ),
  ].join("\n");
}

export function describeTotals(results: readonly CaseResult[], limits: Usage): string {
  const failed = results.filter(({ ok }) => !ok).length;
  const passed = results.filter(({ ok, trials }) => ok && trials.length > 0).length;
  const { ms, fuel, memoryBytes } = peakOf(results.flatMap(({ trials }) => trials));
  const peaks = [
    `${ms.toFixed(1)} ms of ${limits.ms} ms`,
    `${count(fuel)} fuel of ${count(limits.fuel)}`,
    `${mebibytes(memoryBytes)} of ${mebibytes(limits.memoryBytes)} memory`,
  ];
  return `${passed} passed, ${failed} failed. At most ${peaks.join(", ")}.`;
}

function peakOf(trials: readonly Trial[]): Usage {
  const most = (key: keyof Usage & keyof Run): number =>
    trials.reduce((top, { run }) => Math.max(top, run?.[key] ?? 0), 0);
  return { ms: most("ms"), fuel: most("fuel"), memoryBytes: most("memoryBytes") };
}

function count(value: number): string {
  return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

function mebibytes(bytes: number): string {
  return `${Number((bytes / MIB).toFixed(1))} MiB`;
}
