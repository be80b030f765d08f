import type { Command } from "commander";
import { describeStatus, serverStatus } from "../../server/control.js";

export function register(program: Command): void {
  program
    .command("status")
    .description("show the resident server")
    .option("--json", "print it as JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const status = await serverStatus(process.env);
      console.log(json ? JSON.stringify(status) : describeStatus(status));
    });
}
