import { Argument, type Command } from "commander";
import type { Source } from "../../config/hook.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { plainText } from "../../system/plain-text.js";
import { parseSources } from "../discovery-flags.js";
import { giveBack } from "./adopt/index.js";
import { runDoctor } from "./doctor/index.js";
import { execAgent, LAUNCHABLE } from "./exec.js";
import { install, uninstall } from "./install.js";
import { registerTrust } from "./trust.js";

export function register(program: Command): void {
  program
    .command("install")
    .description("make an agent call Barbless, and put a launcher of its name first on your PATH")
    .addArgument(new Argument("<agent>").choices(AGENTS))
    .option("--sources <list>", "also run the hooks written for these other agents", parseSources)
    .option("--no-launcher", "leave your PATH alone, so that the agent runs a project's programs by itself")
    .option("--dry-run", "show the change instead of making it")
    .action(async (agent: Agent, flags: { sources?: Source[]; launcher: boolean; dryRun?: boolean }) => {
      for (const line of await install(agent, { ...flags, env: process.env })) console.log(plainText(line));
    });

  program
    .command("uninstall")
    .description("take Barbless out of an agent's user settings, and remove its launcher")
    .addArgument(new Argument("[agent]", "by default, all").choices(AGENTS))
    .option("--dry-run", "show the change instead of making it")
    .action((agent: Agent | undefined, flags: { dryRun?: boolean }) => {
      for (const each of agent ? [agent] : AGENTS) {
        // Or they would stop with Barbless.
        for (const line of flags.dryRun ? [] : giveBack(each)) console.log(plainText(line));
        for (const line of uninstall(each, { ...flags, env: process.env })) console.log(plainText(line));
      }
    });

  program
    .command("doctor")
    .description("find out whether you are protected here and now; exit 1 if not")
    .addArgument(new Argument("[agent]", "by default, each that Barbless is installed in").choices(AGENTS))
    .option("--fix", "first point the entries, the launchers and the PATH at this Barbless and this Node")
    .option("--json", "print the report as JSON")
    .action(runDoctor);

  program
    .command("exec")
    .description("start an agent as its launcher does, so that nothing of the project's runs unapproved")
    .usage("-- <agent> [args...]")
    .argument("<agent>", `${LAUNCHABLE}, or the path of one`)
    .argument("[args...]", "the agent's own arguments")
    .passThroughOptions()
    .action(execAgent);

  registerTrust(program);
}
