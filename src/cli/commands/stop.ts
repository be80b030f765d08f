import type { Command } from "commander";
import { stopServer } from "../../server/control.js";

export function register(program: Command): void {
  program
    .command("stop")
    .description("stop the resident server; the next hook starts another")
    .action(async () => {
      const pid = await stopServer(process.env);
      console.log(pid ? `Stopped the server, process ${pid}.` : "No server is running.");
    });
}
