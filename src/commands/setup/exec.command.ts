import type { Command } from "commander";
import { execAgent, LAUNCHABLE } from "./exec.js";

export function register(program: Command): void {
  program
    .command("exec")
    .description("start an agent so that Barbless, not the agent, runs the project's hooks")
    .usage("-- <agent> [args...]")
    .argument("<agent>", `${LAUNCHABLE}, or the path of one`)
    .argument("[args...]", "the agent's own arguments")
    .passThroughOptions()
    .action(async (agent: string, args: string[]) => {
      process.exitCode = await execAgent(agent, args, process.env);
    });
}
