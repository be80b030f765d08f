import type { Command } from "commander";
import { locate } from "../../config/place.js";
import { fetchPinned } from "./fetch.js";

export function register(program: Command): void {
  program
    .command("fetch")
    .description("download the project's pinned hooks")
    .option("--user", "those of your own config instead")
    .action(async (flags: { user?: boolean }) => {
      if (!(await fetchPinned(locate({}), flags.user ?? false, console.log))) process.exitCode = 1;
    });
}
