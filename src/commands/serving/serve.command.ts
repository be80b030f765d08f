import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_IDLE_SECONDS, serve } from "../../server/server.js";

export function register(program: Command): void {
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
}

function parseSeconds(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("Give a number of seconds above 0.");
  return Number(text);
}
