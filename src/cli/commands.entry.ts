import { runCommandLine } from "./program.js";

/** Each has a file in commands/. This is their order in the help. */
const COMMANDS = [
  ...["dispatch", "list", "check", "trust", "log"],
  ...["install", "uninstall", "exec", "serve", "status", "stop"],
  ...["new", "build", "test", "inspect", "keygen", "publish", "add", "fetch"],
];

// Only the command that was asked for is loaded.
const asked = COMMANDS.filter((name) => name === process.argv[2]);
const names = asked.length > 0 ? asked : COMMANDS;
await runCommandLine(await Promise.all(names.map((name) => import(`./commands/${name}.ts`))));
