import type { Environment } from "../../system/user-folders.js";
import type { CommandHook } from "./index.js";

/** An escape, a quoted text, or a variable outside quotes. */
const PIECE = /\\.|"(?:\\.|[^"\\])*"|'[^']*'|\$\{\w+\}|\$\w+/gs;
const CLAUDE_PATH = /^'(\$\{CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)\})/;
const GEMINI_VARIABLE = /^\$\{?(?:GEMINI_(?:PROJECT_DIR|CWD|PLANS_DIR|SESSION_ID)|CLAUDE_PROJECT_DIR)\}?$/;

/**
 * The line for a hook's shell. Claude Code and Gemini CLI paste their variables into it, where a folder's name could
 * become code. Here values come from the environment, and the quotes are set so that the same commands work.
 */
export function shellLine({ dialect, handler: { command }, standing }: CommandHook): string {
  if (dialect === "gemini")
    return command.replace(PIECE, (piece) => (GEMINI_VARIABLE.test(piece) ? `"${piece}"` : piece));
  // A project's command stays as it was read for approval, when no script could be seen behind single quotes.
  if (standing !== "user" || !command.includes("'${CLAUDE_")) return command;
  return command.replace(PIECE, (piece, at: number) =>
    // After -c, it is for the inner shell to expand.
    /\s-\w*c\s+$/.test(command.slice(0, at)) ? piece : piece.replace(CLAUDE_PATH, `"$1"'`),
  );
}

const SET_BY_SHELL = new Set(["PWD", "OLDPWD", "PPID", "IFS", "OPTARG", "OPTIND", "LINENO", "RANDOM", "REPLY", "UID"]);

/** Grok runs no command that uses an unset variable without a default. One that the command sets itself is fine. */
export function unsetVariableIn(command: string, env: Environment): string | undefined {
  const expanded = command.replace(PIECE, (piece) => (piece.startsWith("'") ? "" : piece)).replace(/\\./gs, "");
  const words = new Set(expanded.match(/(?<![\w$]|\$\{)[A-Za-z_]\w*/g));
  return [...expanded.matchAll(/\$\{([A-Za-z_]\w*)\}|\$([A-Za-z_]\w*)/g)]
    .map(([, braced, bare]) => (braced ?? bare) as string)
    .find((name) => env[name] === undefined && !words.has(name) && !SET_BY_SHELL.has(name));
}
