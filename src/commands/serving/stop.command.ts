import type { Command } from "commander";
import { stopServers } from "../../server/control.js";

export function register(program: Command): void {
  program
    .command("stop")
    .description("stop the resident server; the next hook starts another")
    .action(async () => {
      const stopped = (await stopServers(process.env)).map((pid) => `Stopped the server, process ${pid}.`);
      console.log(stopped.join("\n") || "No server is running.");
    });
}
