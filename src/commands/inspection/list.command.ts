import type { Command } from "commander";
import { describeProblem } from "../../config/hook.js";
import { plainLine, plainText } from "../../system/plain-text.js";
import { type DiscoveryFlags, discoveryOptions, withDiscoveryFlags } from "../discovery-flags.js";
import { takeInventory } from "./inventory.js";
import { agentWarnings, formatListing, listHooks } from "./listing.js";

export function register(program: Command): void {
  withDiscoveryFlags(program.command("list"))
    .description("show each hook, where it comes from, and whether it will run")
    .option("--json", "print an array with one item for each handler")
    .action(run);
}

async function run(flags: DiscoveryFlags & { json?: boolean }): Promise<void> {
  const inventory = await takeInventory(discoveryOptions(flags));
  const listed = listHooks(inventory);
  console.log(flags.json ? plainText(JSON.stringify(listed, null, 2)) : formatListing(listed));
  const warn = flags.json ? console.error : console.log;
  for (const warning of [...inventory.problems.map(describeProblem), ...agentWarnings(inventory)]) {
    warn(`\nWarning: ${plainLine(warning)}`);
  }
}
