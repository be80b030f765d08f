import { runCommandLine } from "./program.js";

/** The commands by task, in the order of the help. Each is the file `TASK/NAME.command.ts`. */
const TASKS = {
  setup: ["install", "uninstall", "exec", "trust"],
  inspection: ["list", "check", "log"],
  authoring: ["new", "build", "test"],
  publishing: ["inspect", "keygen", "publish", "add", "fetch"],
  serving: ["dispatch", "serve", "status", "stop"],
};

const all = Object.entries(TASKS).flatMap(([task, names]) => names.map((name) => ({ task, name })));
// Only the command that was asked for is loaded.
const asked = all.filter(({ name }) => name === process.argv[2]);
const loading = (asked.length > 0 ? asked : all).map(({ task, name }) => import(`./${task}/${name}.command.ts`));
await runCommandLine(await Promise.all(loading));
