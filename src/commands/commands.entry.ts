import { Command } from "commander";
import { InputError } from "../system/errors.js";
import { packageVersion } from "../system/package-files.js";
import { plainText } from "../system/plain-text.js";
import { restartWithWasmFlags } from "../system/process-limits.js";
import * as authoring from "./authoring/commands.js";
import * as completion from "./completion.js";
import * as everyday from "./everyday/commands.js";
import * as inspection from "./inspection/commands.js";
import * as publishing from "./publishing/commands.js";
import * as serving from "./serving/commands.js";
import * as adopt from "./setup/adopt/index.js";
import * as setup from "./setup/commands.js";

const program = new Command("barbless")
  .description("Runs coding agents' hooks as sandboxed WebAssembly, and classic hooks too.")
  .version(packageVersion())
  .enablePositionalOptions();

// In the order of the help.
const TASKS = {
  "Set up:": [setup, adopt, completion],
  "Day to day:": [everyday],
  "See what runs:": [inspection],
  "Write a hook:": [authoring],
  "Get and publish hooks:": [publishing],
  "Run hooks:": [serving],
};
for (const [heading, tasks] of Object.entries(TASKS)) {
  program.commandsGroup(heading);
  for (const task of tasks) task.register(program);
}
program.commandsGroup("Help:").helpCommand(true);

const RUN_WASM = new Set(["dispatch", "serve", "test", "build", "add", "fetch", "inspect", "publish", "explain"]);
program.hook("preAction", (_, command) => (RUN_WASM.has(command.name()) ? restartWithWasmFlags() : undefined));

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(plainText(`barbless: ${error.message}`));
  process.exitCode = 1;
}
