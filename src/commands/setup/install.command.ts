import { Argument, type Command } from "commander";
import type { Source } from "../../config/hook.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { plainText } from "../../system/plain-text.js";
import { parseSources } from "../discovery-flags.js";
import { install } from "./install.js";

export function register(program: Command): void {
  program
    .command("install")
    .description("make an agent call Barbless, by adding to its user settings")
    .addArgument(new Argument("<agent>").choices(AGENTS))
    .option("--sources <list>", "also run the hooks written for these other agents", parseSources)
    .option("--dry-run", "show the change instead of making it")
    .action(async (agent: Agent, flags: { sources?: Source[]; dryRun?: boolean }) => {
      for (const line of await install(agent, { ...flags, env: process.env })) console.log(plainText(line));
    });
}
