import { setTimeout } from "node:timers/promises";
import type { Place } from "../../config/place.js";
import { type LoggedCall, readLoggedCalls } from "../../engine/log/reader.js";
import { FLUSH_AFTER_MS } from "../../engine/log/writer.js";
import { isObjection } from "../../engine/objections/waive.js";
import { InputError } from "../../system/errors.js";
import { plainLine, plainText } from "../../system/plain-text.js";
import { localTime, shortId } from "../inspection/log-report.js";

type Run = LoggedCall["runs"][number];

export function stopped({ decision, waived }: Run): boolean {
  return isObjection(decision) && !waived;
}

/** The latest call in this project that a hook denied or asked about, and that `fits`. */
export async function lastBlocked(
  { folders, project }: Place,
  id: string | undefined,
  fits: (call: LoggedCall) => boolean = () => true,
): Promise<LoggedCall> {
  // The server may still have it in its queue.
  await setTimeout(FLUSH_AFTER_MS + 50);
  const calls = readLoggedCalls(folders, { project }).filter(
    (each) => each.project === project && each.runs.some(stopped) && (!id || each.call?.startsWith(id)),
  );
  // An agent that is blocked may go on to try `barbless allow-once`, and that is not what the user has come for.
  const found =
    calls.findLast((each) => each.runs.some((run) => stopped(run) && run.key) && fits(each)) ?? calls.findLast(fits);
  if (found) return found;
  const where = project ? `in ${project}` : "outside a project";
  throw new InputError(
    `The log has no blocked call ${id ? `with the ID ${plainLine(id, 70)} ` : ""}${where}. Run this in the agent's project. \`barbless log --denied --all\` shows every project's.`,
  );
}

export function describeBlocked({ time, event, tool, agent, excerpt, call, runs }: LoggedCall): string {
  const what = plainLine(`${event}${tool ? ` of ${tool}` : ""}`);
  const said = runs
    .filter(stopped)
    .flatMap(({ hook, decision, rule, reason, detail }) => [
      `  ${decision}  ${plainLine(hook)}${rule ? `, rule ${plainLine(rule)}` : ""}`,
      `      ${plainLine(reason ?? detail ?? "It gave no reason.")}`,
    ]);
  const shown = excerpt ? [plainText(excerpt).replace(/^/gm, "  | ")] : [];
  const isPart = /\[redacted|…$/.test(excerpt ?? "");
  return [
    `${localTime(time)}  ${what}, from ${agent}${call ? ` (ID ${shortId(call)})` : ""}`,
    ...shown,
    ...(isPart ? ["  The log holds only a part of this call. Read the whole of it in the agent."] : []),
    ...said,
  ].join("\n");
}
