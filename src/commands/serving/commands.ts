import { type Command, InvalidArgumentError, Option } from "commander";
import { startBelowRoot } from "../../agents/caller.js";
import { createHostEngine } from "../../engine/engine.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { MAX_EVENT_BYTES } from "../../event/limits.js";
import { describeStatus, serverStatus, stopServers } from "../../server/control.js";
import { DEFAULT_IDLE_SECONDS, serve } from "../../server/server.js";
import { readUpTo } from "../../system/read-stream.js";
import { type DiscoveryFlags, discoveryOptions, withDiscoveryFlags } from "../discovery-flags.js";

interface DispatchFlags extends DiscoveryFlags {
  json?: boolean;
  agent?: Agent;
}

export function register(program: Command): void {
  withDiscoveryFlags(program.command("dispatch"))
    .description("judge the event on stdin, and answer as a hook of the calling agent")
    .option("--json", "print the outcome instead, and exit 0")
    .addOption(new Option("--agent <name>", "the calling agent, where the event doesn't show it").choices(AGENTS))
    .action(runDispatch);

  program
    .command("serve")
    .description("run the resident server in the foreground; hooks start one by themselves when there is none")
    .addOption(
      new Option("--idle <seconds>", "leave after this long without an event")
        .env("BARBLESS_IDLE_SECONDS")
        .default(DEFAULT_IDLE_SECONDS)
        .argParser(parseSeconds),
    )
    .action(async ({ idle }: { idle: number }) => {
      const pid = await serve(process.env, idle);
      console.log(pid === process.pid ? `Serving as process ${pid}.` : `A server already runs as process ${pid}.`);
    });

  program
    .command("status")
    .description("show the resident server")
    .option("--json", "print it as JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const status = await serverStatus(process.env);
      console.log(json ? JSON.stringify(status) : describeStatus(status));
    });

  program
    .command("stop")
    .description("stop the resident server; the next hook starts another")
    .action(async () => {
      const stopped = (await stopServers(process.env)).map((pid) => `Stopped the server, process ${pid}.`);
      console.log(stopped.join("\n") || "No server is running.");
    });
}

async function runDispatch(flags: DispatchFlags): Promise<void> {
  // An agent may take a hook's stderr for its reason, so progress is shown to a person only.
  const onProgress = process.stderr.isTTY ? (line: string): void => console.error(line) : undefined;
  // The log is written on exit, which a signal would skip.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));

  const event = await readUpTo(process.stdin, MAX_EVENT_BYTES);
  const start = startBelowRoot(event, process.env);
  const engine = await createHostEngine({ ...discoveryOptions(flags), oneShot: true, start, onProgress });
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

function parseSeconds(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("Give a number of seconds above 0.");
  return Number(text);
}
