import { basename } from "node:path";
import { packageFile } from "../../system/package-files.js";
import type { CommandHandler } from "../hook.js";
import { commandsRunBy, shellCommands } from "../matching/shell-commands.js";

/** Programs that run a script or a package named among their arguments. */
const LAUNCHERS = /^(node(js)?|npx|npm|pnpx?|pnpm|yarn|bunx?|(ba|z|da)?sh)$/;
const LAUNCHER_VERBS = /^(-.*|exec|dlx|run|x)$/;
const MAX_LENGTH = 4096;

/** Whether a command hands its event to Barbless, which would then run this hook again. A mere mention doesn't. */
export function isBarblessItself({ command, args }: CommandHandler): boolean {
  const line = [command, ...(args ?? [])];
  const text = line.join(" ");
  if (text.length > MAX_LENGTH || !/barbless|cli\.js/i.test(text) || !/client|dispatch/.test(text)) return false;
  const commands = args ? commandsRunBy(line.map((word) => ({ text: word }))) : shellCommands(command);
  return (commands ?? []).some((words) => startsBarbless(words.map((word) => word.text)));
}

function startsBarbless([program = "", ...args]: string[]): boolean {
  if (basename(program) === "barbless-client") return true;
  if (isCommandLine(program) && args[0] === "dispatch") return true;
  if (!LAUNCHERS.test(basename(program))) return false;
  const target = args.findIndex(
    (arg, index) => !LAUNCHER_VERBS.test(arg) && !/^(-p|--package)$/.test(args[index - 1] ?? ""),
  );
  return target >= 0 && startsBarbless(args.slice(target));
}

function isCommandLine(path: string): boolean {
  return /(^|\/)barbless(@[^/]*)?$|barbless[^/]*\/dist\/cli\.js$/i.test(path) || path === packageFile("dist/cli.js");
}
