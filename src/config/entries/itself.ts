import { basename } from "node:path";
import { Effort } from "../../../patterns/shell/effort.js";
import { inQuotes } from "../../../patterns/shell/escapes.js";
import { parseWith } from "../../../patterns/shell/parse.js";
import { packageFile } from "../../system/package-files.js";
import type { CommandHandler, Handler } from "../hook.js";

/** Programs that run a script or a package named among their arguments. */
const LAUNCHERS = /^(node(js)?|npx|npm|pnpx?|pnpm|yarn|bunx?|(ba|z|da)?sh)$/;
const LAUNCHER_VERBS = /^(-.*|exec|dlx|run|x)$/;
const MAX_WORDS = 16;

/** Whether a command hands its event to Barbless, which would then run this hook again. A mere mention doesn't. */
export function isBarblessItself(handler: Handler): boolean {
  if (handler.type !== "command" || costOfTelling(handler) === 0) return false;
  const { command, args } = handler;
  const line = args ? [command, ...args].map(inQuotes).join(" ") : command;
  const read = parseWith(Effort.inProportionTo(line), line);
  return (
    read.ok && read.commands.some(({ words }) => startsBarbless(words.slice(0, MAX_WORDS).map(({ text }) => text)))
  );
}

/** The characters that `isBarblessItself` parses: none, unless the command mentions Barbless. */
export function costOfTelling({ command, args = [] }: CommandHandler): number {
  const text = [command, ...args].join(" ");
  return /barbless|cli\.cjs/i.test(text) && /client|dispatch/.test(text) ? text.length : 0;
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
  return /(^|\/)barbless(@[^/]*)?$|barbless[^/]*\/dist\/cli\.cjs$/i.test(path) || path === packageFile("dist/cli.cjs");
}
