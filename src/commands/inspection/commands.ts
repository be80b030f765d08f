import { type Command, Option } from "commander";
import { fileOf } from "../../agents/setup/index.js";
import { describeProblem } from "../../config/hook.js";
import type { DiscoveryOptions } from "../../config/place.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { plainLine, plainText } from "../../system/plain-text.js";
import { type DiscoveryFlags, discoveryOptions, withDiscoveryFlags } from "../discovery-flags.js";
import { printJson } from "../json-output.js";
import { explainEvent, formatExplanation, readEvent } from "./explain.js";
import { findMistakes, formatFindings } from "./find-mistakes.js";
import type { Finding } from "./finding.js";
import { type Inventory, takeInventory } from "./inventory.js";
import { agentWarnings, formatListing, isInstalledEntry, listHooks } from "./listing.js";
import { registerLog } from "./log-command.js";
import { formatScripts, surveyScripts } from "./movable-scripts.js";
import { describeUnheard, findRunners, type Runners } from "./who-runs.js";

const NOT_INSTALLED = "Barbless is installed in no agent, so none has it run hooks. Run `barbless install AGENT`.";

interface CheckFlags extends DiscoveryFlags {
  json?: boolean;
  event?: string;
  agent?: Agent;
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

  registerLog(program);
}

async function runList(flags: DiscoveryFlags & { json?: boolean }): Promise<void> {
  const options = discoveryOptions(flags);
  const inventory = await takeInventory(options);
  const runners = await findRunners(inventory, options);
  const listed = listHooks(inventory, runners);
  if (flags.json) printJson(listed);
  else console.log(formatListing(listed, runners));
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
  if (flags.json) printJson({ findings, scripts, ...explained });
  else console.log(plainText(sections.filter(Boolean).join("\n\n")));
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
