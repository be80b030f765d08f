import { type Command, InvalidArgumentError, Option } from "commander";
import { locate } from "../../config/place.js";
import { plainText } from "../../system/plain-text.js";
import type { UserFolders } from "../../system/user-folders.js";
import { printJson } from "../json-output.js";
import { followLog } from "./follow-log.js";
import { describeReport, describeRuns, listedAmong, logReport, type ReportOptions } from "./log-report.js";

interface LogFlags extends Omit<ReportOptions, "project"> {
  summary?: boolean;
  all?: boolean;
  follow?: boolean;
  json?: boolean;
}

const MS_IN: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export function registerLog(program: Command): void {
  program
    .command("log")
    .description("show what ran in this project, and a summary for each hook")
    .option("-n, --last <count>", "how many runs to list", parseCount, 50)
    .option("--hook <text>", "only hooks whose name holds this text")
    .option("--session <id>", "only this session")
    .option("--since <time>", "only the last 30m, 1h or 7d, or from a date on", parseSince)
    .option("--denied", "list only denies and asks, with the call and the reason")
    .option("--problems", "list only failures, skips and refused capabilities")
    .option("--summary", "list no runs")
    .addOption(new Option("-f, --follow", "go on listing runs as they come").conflicts("summary"))
    .option("--all", "every project, not only this one")
    .option("--json", "print JSON; with --follow, a line for each run")
    .action(runLog);
}

async function runLog(flags: LogFlags): Promise<void> {
  const { folders, project } = locate({});
  const only = flags.all ? undefined : project;
  const options = { ...flags, project: only, last: flags.summary ? 0 : flags.last };
  if (flags.follow) return follow(folders, options);
  const report = logReport(folders, options);
  if (flags.json) printJson(report);
  else if (report.summary.length > 0) console.log(describeReport(report));
  else
    console.log(plainText(only ? `No runs are logged for ${only}. --all shows every project.` : "No runs are logged."));
}

async function follow(folders: UserFolders, options: LogFlags & ReportOptions): Promise<void> {
  // As after `| head`.
  process.stdout.on("error", () => process.exit());
  let { last } = options;
  for await (const all of followLog(folders, options)) {
    const runs = listedAmong(all, { ...options, last });
    for (const line of options.json ? runs.map((run) => JSON.stringify(run)) : describeRuns(runs).slice(1)) {
      console.log(plainText(line));
    }
    last = Number.POSITIVE_INFINITY;
  }
}

function parseCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

function parseSince(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([smhdw])$/.exec(text) ?? [];
  // A date alone would be read as UTC, and the log shows local time.
  const date = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  const time = amount ? Date.now() - Number(amount) * Number(MS_IN[unit]) : date;
  if (Number.isNaN(time))
    throw new InvalidArgumentError("Give a span such as 30m, 1h or 7d, or a date such as 2026-03-02.");
  return time;
}
