import { type Command, InvalidArgumentError } from "commander";
import { locate } from "../../config/place.js";
import { plainText } from "../../system/plain-text.js";
import { describeReport, logReport } from "./log-report.js";

interface Flags {
  last: number;
  hook?: string;
  session?: string;
  problems?: boolean;
  summary?: boolean;
  all?: boolean;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("log")
    .description("show what ran in this project, and a summary for each hook")
    .option("-n, --last <count>", "how many runs to list", parseCount, 50)
    .option("--hook <text>", "only hooks whose name holds this text")
    .option("--session <id>", "only this session")
    .option("--problems", "list only failures, skips and refused capabilities")
    .option("--summary", "list no runs")
    .option("--all", "every project, not only this one")
    .option("--json", "print JSON")
    .action(run);
}

function run(flags: Flags): void {
  const { folders, project } = locate({});
  const only = flags.all ? undefined : project;
  const report = logReport(folders, { ...flags, project: only, last: flags.summary ? 0 : flags.last });
  if (flags.json) console.log(plainText(JSON.stringify(report, null, 2)));
  else if (report.summary.length > 0) console.log(describeReport(report));
  else
    console.log(plainText(only ? `No runs are logged for ${only}. --all shows every project.` : "No runs are logged."));
}

function parseCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}
