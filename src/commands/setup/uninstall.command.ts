import { Argument, type Command } from "commander";
import { AGENTS, type Agent } from "../../event/agent.js";
import { plainText } from "../../system/plain-text.js";
import { uninstall } from "./install.js";

export function register(program: Command): void {
  program
    .command("uninstall")
    .description("take Barbless out of an agent's user settings")
    .addArgument(new Argument("[agent]", "by default, all").choices(AGENTS))
    .option("--dry-run", "show the change instead of making it")
    .action((agent: Agent | undefined, flags: { dryRun?: boolean }) => {
      for (const each of agent ? [agent] : AGENTS) {
        for (const line of uninstall(each, { ...flags, env: process.env })) console.log(plainText(line));
      }
    });
}
