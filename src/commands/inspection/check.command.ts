import { type Command, Option } from "commander";
import { AGENTS, type Agent } from "../../event/agent.js";
import { MAX_EVENT_BYTES } from "../../event/limits.js";
import { InputError } from "../../system/errors.js";
import { plainText } from "../../system/plain-text.js";
import { readBytes } from "../../system/read-file.js";
import { type DiscoveryFlags, discoveryOptions, withDiscoveryFlags } from "../discovery-flags.js";
import { readEventFromStdin } from "../read-stdin.js";
import { explainEvent, formatExplanation } from "./explain.js";
import { findMistakes, formatFindings } from "./find-mistakes.js";
import { takeInventory } from "./inventory.js";
import { formatScripts, surveyScripts } from "./movable-scripts.js";

interface Flags extends DiscoveryFlags {
  json?: boolean;
  event?: string;
  agent?: Agent;
}

export function register(program: Command): void {
  withDiscoveryFlags(program.command("check"))
    .description("find mistakes in the configs; exit 1 if there are any")
    .option("--event <file>", "also explain which hooks match this event, and why the others don't; - reads stdin")
    .addOption(new Option("--agent <name>", "the event's agent, where it doesn't show it").choices(AGENTS))
    .option("--json", "print the report as JSON")
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const inventory = await takeInventory(discoveryOptions(flags));
  const findings = findMistakes(inventory);
  const explained =
    flags.event === undefined ? undefined : explainEvent(await readEvent(flags.event), inventory, flags.agent);

  const scripts = await surveyScripts(inventory);

  const sections = [
    explained && formatExplanation(explained),
    formatScripts(scripts),
    formatFindings(findings, inventory.items.length),
  ];
  const json = JSON.stringify({ findings, scripts, ...explained }, null, 2);
  console.log(plainText(flags.json ? json : sections.filter(Boolean).join("\n\n")));
  if (findings.some(({ level }) => level === "mistake")) process.exitCode = 1;
}

async function readEvent(file: string): Promise<Buffer> {
  const bytes = file === "-" ? await readEventFromStdin() : readBytes(file, MAX_EVENT_BYTES);
  if (!bytes) throw new InputError(`${file} does not exist. Give a file that holds an event's JSON.`);
  return bytes;
}
