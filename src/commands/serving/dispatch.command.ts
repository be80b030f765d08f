import { type Command, Option } from "commander";
import { createHostEngine } from "../../engine/engine.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { type DiscoveryFlags, discoveryOptions, withDiscoveryFlags } from "../discovery-flags.js";
import { readEventFromStdin } from "../read-stdin.js";

interface Flags extends DiscoveryFlags {
  json?: boolean;
  agent?: Agent;
}

export function register(program: Command): void {
  withDiscoveryFlags(program.command("dispatch"))
    .description("judge the event on stdin, and answer as a hook of the calling agent")
    .option("--json", "print the outcome instead, and exit 0")
    .addOption(new Option("--agent <name>", "the calling agent, where the event doesn't show it").choices(AGENTS))
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  // An agent may take a hook's stderr for its reason, so progress is shown to a person only.
  const onProgress = process.stderr.isTTY ? (line: string): void => console.error(line) : undefined;
  const engine = await createHostEngine({ ...discoveryOptions(flags), oneShot: true, onProgress });
  // The log is written on exit, which a signal would skip.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));

  const event = await readEventFromStdin();
  if (flags.json) {
    process.stdout.write(`${JSON.stringify(await engine.dispatch(event, { agent: flags.agent }))}\n`);
  } else {
    const { reply } = await engine.respond(event, { agent: flags.agent });
    process.stdout.write(reply.stdout);
    process.stderr.write(reply.stderr);
    process.exitCode = reply.exitCode;
  }
  await engine.close();
}
