import { type Command, InvalidArgumentError, Option } from "commander";
import { fileOf } from "../../agents/setup/index.js";
import { describeProblem } from "../../config/hook.js";
import { type DiscoveryOptions, locate } from "../../config/place.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { MAX_EVENT_BYTES } from "../../event/limits.js";
import { InputError } from "../../system/errors.js";
import { plainLine, plainText } from "../../system/plain-text.js";
import { readBytes } from "../../system/read-file.js";
import { readUpTo } from "../../system/read-stream.js";
import { type DiscoveryFlags, discoveryOptions, withDiscoveryFlags } from "../discovery-flags.js";
import { explainEvent, formatExplanation } from "./explain.js";
import { findMistakes, formatFindings } from "./find-mistakes.js";
import type { Finding } from "./finding.js";
import { type Inventory, takeInventory } from "./inventory.js";
import { agentWarnings, formatListing, isInstalledEntry, listHooks } from "./listing.js";
import { describeReport, logReport } from "./log-report.js";
import { formatScripts, surveyScripts } from "./movable-scripts.js";
import { describeUnheard, findRunners, type Runners } from "./who-runs.js";

const NOT_INSTALLED = "Barbless is installed in no agent, so none has it run hooks. Run `barbless install AGENT`.";

interface CheckFlags extends DiscoveryFlags {
  json?: boolean;
  event?: string;
  agent?: Agent;
}

interface LogFlags {
  last: number;
  hook?: string;
  session?: string;
  problems?: boolean;
  summary?: boolean;
  all?: boolean;
  json?: boolean;
}

export function register(program: Command): void {
  withDiscoveryFlags(program.command("list"))
    .description("show each hook, where it comes from, who runs it, and how confined")
    .option("--json", "print an array with one item for each handler")
    .action(runList);

  withDiscoveryFlags(program.command("check"))
    .description("find mistakes in the configs; exit 1 if there are any")
    .option("--event <file>", "also explain which hooks match this event, and why the others don't; - reads stdin")
    .addOption(new Option("--agent <name>", "the event's agent, where it doesn't show it").choices(AGENTS))
    .option("--json", "print the report as JSON")
    .action(runCheck);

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
    .action(runLog);
}

async function runList(flags: DiscoveryFlags & { json?: boolean }): Promise<void> {
  const options = discoveryOptions(flags);
  const inventory = await takeInventory(options);
  const runners = await findRunners(inventory, options);
  const listed = listHooks(inventory, runners);
  console.log(flags.json ? plainText(JSON.stringify(listed, null, 2)) : formatListing(listed, runners));
  const warn = flags.json ? console.error : console.log;
  const isIdle = listed.some(({ willRun, runs }) => willRun && runs.length === 0);
  const unheard =
    runners.states.length === 0 && isIdle
      ? [NOT_INSTALLED]
      : runners.states.filter(({ isHeard }) => !isHeard).map(describeUnheard);
  for (const warning of [...inventory.problems.map(describeProblem), ...unheard, ...agentWarnings(inventory)]) {
    warn(`\nWarning: ${plainLine(warning)}`);
  }
}

async function runCheck(flags: CheckFlags): Promise<void> {
  const options = discoveryOptions(flags);
  const inventory = await takeInventory(options);
  const runners = await findRunners(inventory, options);
  const findings = [...findMistakes(inventory), ...installFindings(runners, inventory, options)];
  const explained =
    flags.event === undefined ? undefined : explainEvent(await readEvent(flags.event), inventory, flags.agent);

  const scripts = await surveyScripts(inventory);

  const sections = [
    explained && formatExplanation(explained),
    formatScripts(scripts),
    formatFindings(findings, inventory.items.filter((item) => !isInstalledEntry(item, runners)).length),
  ];
  const json = JSON.stringify({ findings, scripts, ...explained }, null, 2);
  console.log(plainText(flags.json ? json : sections.filter(Boolean).join("\n\n")));
  if (findings.some(({ level }) => level === "mistake")) process.exitCode = 1;
}

/** A config is often checked where no agent is, as in CI, so only entries that lead nowhere are a mistake. */
function installFindings({ states }: Runners, { items }: Inventory, { config, sources }: DiscoveryOptions): Finding[] {
  if (states.length === 0) {
    const own = items.find(({ hook }) => hook.origin.source === "barbless");
    return own && config === undefined && !sources
      ? [{ level: "note", file: own.file.file, message: NOT_INSTALLED }]
      : [];
  }
  return states
    .filter(({ agent, isHeard }) => !isHeard && (sources?.includes(agent) ?? true))
    .map((state) => ({
      level: state.entries.areGone ? "mistake" : "note",
      file: fileOf(state.agent, state.env),
      message: describeUnheard(state),
    }));
}

async function readEvent(file: string): Promise<Buffer> {
  const bytes = file === "-" ? await readUpTo(process.stdin, MAX_EVENT_BYTES) : readBytes(file, MAX_EVENT_BYTES);
  if (!bytes) throw new InputError(`${file} does not exist. Give a file that holds an event's JSON.`);
  return bytes;
}

function runLog(flags: LogFlags): void {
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
