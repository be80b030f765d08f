#!/usr/bin/env node
import { Command } from "commander";
import { InputError } from "../system/errors.js";
import { packageVersion } from "../system/package-files.js";
import { plainText } from "../system/plain-text.js";

/** Each has a file in commands/ that exports `register`. This is their order in the help. */
const COMMANDS = [
  ...["dispatch", "list", "check", "trust", "log"],
  ...["install", "uninstall", "exec", "serve", "status", "stop"],
  ...["new", "build", "test", "inspect", "keygen", "publish", "add", "fetch"],
];

const program = new Command("barbless")
  .description("Runs coding agents' hooks as sandboxed WebAssembly, and classic hooks too.")
  .version(packageVersion())
  .enablePositionalOptions();

// Only the command that was asked for is loaded.
const asked = COMMANDS.filter((name) => name === process.argv[2]);
for (const name of asked.length > 0 ? asked : COMMANDS) {
  const { register }: { register: (program: Command) => void } = await import(`./commands/${name}.ts`);
  register(program);
}

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(plainText(`barbless: ${error.message}`));
  process.exitCode = 1;
}
