import { type LogFilter, type LoggedRun, readLoggedRuns } from "../../engine/log/reader.js";
import { isObjection } from "../../engine/objections/waive.js";
import { plainLine } from "../../system/plain-text.js";
import type { UserFolders } from "../../system/user-folders.js";
import { type HookSummary, summarize } from "./log-summary.js";

export interface ReportOptions extends LogFilter {
  /** Only hooks whose name holds this text. */
  hook?: string;
  /** List only failures, skips and runs with a warning. */
  problems?: boolean;
  /** List only denies and asks. */
  denied?: boolean;
  /** How many of the latest runs to list. The summary counts all. */
  last: number;
}

interface LogReport {
  version: 1;
  runs: LoggedRun[];
  summary: HookSummary[];
}

export function logReport(folders: UserFolders, options: ReportOptions): LogReport {
  const all = readLoggedRuns(folders, options).filter(({ hook }) => hook.includes(options.hook ?? ""));
  return { version: 1, runs: listedAmong(all, options), summary: summarize(all) };
}

export function listedAmong(
  all: readonly LoggedRun[],
  { hook = "", problems, denied, last }: ReportOptions,
): LoggedRun[] {
  const isWanted = ({ status, warnings, decision }: LoggedRun): unknown =>
    (!problems && !denied) || (problems && (status !== "ok" || warnings?.length)) || (denied && isObjection(decision));
  const listed = all.filter((run) => run.hook.includes(hook) && isWanted(run));
  return listed.slice(Math.max(0, listed.length - last));
}

/** A heading, and then each run with its notes. */
export function describeRuns(runs: readonly LoggedRun[]): string[] {
  const [heading = "", ...rows] = table(["TIME", "EVENT", "HOOK", "RESULT", "MS", "FUEL"], 4, runs.map(runCells));
  return [heading, ...runs.flatMap((run, index) => [rows[index] as string, ...notesOn(run)])];
}

export function localTime(time: string | number): string {
  const utc = new Date(time);
  return new Date(utc.getTime() - utc.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

/** What the user types for a call's digest. */
export function shortId(call: string): string {
  return call.slice(0, 12);
}

export function describeReport({ runs, summary }: LogReport): string {
  const totals = table(
    ["HOOK", "CALLS", "P50 MS", "P99 MS", "DENIALS", "FAILURES", "SKIPS", "WARNINGS"],
    1,
    summary.map(({ hook, calls, p50, p99, denials, failures, skips, warnings }) => [
      hook,
      ...[calls, p50?.toFixed(2), p99?.toFixed(2), denials, failures, skips, warnings].map((cell) => `${cell ?? "-"}`),
    ]),
  );
  return [...(runs.length > 0 ? [...describeRuns(runs), ""] : []), ...totals].join("\n");
}

function runCells({ time, event, tool, hook, status, decision, waived, ms, fuel }: LoggedRun): string[] {
  const aside = waived ? ` (${waived === "observe" ? "observed" : "excepted"})` : "";
  return [
    localTime(time),
    tool ? `${event} ${tool}` : event,
    hook,
    (status === "ok" ? (decision ?? "pass") : status) + aside,
    status === "skipped" ? "-" : ms.toFixed(2),
    `${fuel ?? "-"}`,
  ];
}

function notesOn({ call, excerpt, reason, detail, warnings = [], log = "" }: LoggedRun): string[] {
  const logged = log.split("\n").filter(Boolean);
  const notes = [
    (call ?? excerpt) && `call${call ? ` ${shortId(call)}` : ""}${excerpt ? `: ${excerpt}` : ""}`,
    reason && `reason: ${reason}`,
    detail,
    ...warnings.map((text) => `warning: ${text}`),
    ...logged.map((text) => `log: ${text}`),
  ];
  return notes.flatMap((note) => (note ? [`    ${plainLine(note)}`] : []));
}

/** The columns from `firstNumber` on are set to the right. */
function table(heading: string[], firstNumber: number, rows: string[][]): string[] {
  const cells = [heading, ...rows].map((row) => row.map((cell) => plainLine(cell, 80)));
  const widths = heading.map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const pad = (cell: string, column: number): string =>
    column < firstNumber ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join("  "));
}
