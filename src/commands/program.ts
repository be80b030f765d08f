import { Command } from "commander";
import { InputError } from "../system/errors.js";
import { packageVersion } from "../system/package-files.js";
import { plainText } from "../system/plain-text.js";

/** A file named `NAME.command.ts`. */
export interface CommandModule {
  register(program: Command): void;
}

export async function runCommandLine(commands: readonly CommandModule[]): Promise<void> {
  const program = new Command("barbless")
    .description("Runs coding agents' hooks as sandboxed WebAssembly, and classic hooks too.")
    .version(packageVersion())
    .enablePositionalOptions();
  for (const { register } of commands) register(program);

  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(plainText(`barbless: ${error.message}`));
    process.exitCode = 1;
  }
}
