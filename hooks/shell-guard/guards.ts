// Keeps an agent from loosening the guards in silence.
import { parseFlags } from "barbless/guest";
import { AGENT_FILES } from "../../patterns/agent-files.generated.js";
import type { Command } from "../shared/commands.js";
import type { FileUse } from "../shared/file-uses.js";
import { isGuardFile, isStartUpFile, settingsUnder } from "../shared/guard-files.js";
import { wordsOf } from "../shared/words.js";
import { GUARDS, type Report } from "./rules.js";

/** They change no config, approval or installation. Any other subcommand may, a future one included. */
const HARMLESS = new Set(
  wordsOf("list check log choices status inspect explain doctor help completion new build test"),
);
/** These alone are known to heed `--dry-run`. */
const REHEARSES = new Set(["install", "uninstall"]);
/** Enough to know Barbless by where its name is hidden. */
const TELLTALE = /^(?:trust|allow-once|adopt)$/;

/** One is as short as `pi`, which `pip` and `api` hold too. */
const AGENT_WORD = `(?<![a-z])(?:${AGENT_FILES.names.join("|")})(?![a-z])`;
const AGENT = new RegExp(`^(?:${AGENT_FILES.names.join("|")})(?:-code|-cli)?$`);
const AGENT_VARIABLE = new RegExp(
  `^(?:HOME|PATH|XDG_\\w+_HOME|BARBLESS_\\w+|${AGENT_FILES.homeVariables.join("|")}|\\w+_(?:SIMPLE|SAFE_MODE|FOLDER_TRUST|HOOKS_ENABLED|SETTINGS_PATH|PURE|ALLOW_ALL))=`,
);
const LOOSENING_FLAG =
  /^(?:-ne$|--(?:bare|safe-mode|settings|setting-sources|yolo|trust(?:-folder)?|allow-all|pure|no-extensions|approve|agent-dir|(?:allow-)?dangerously-[\w-]+)(?:=|$)|(?:--[\w-]+=)?(?:bypassPermissions|yolo)$|(?:-c|--config=)?[\w.]*hooks[\w.]* ?=|--disable=\w*hooks)/;
const TURNS_OFF =
  /^(?:hooks (?:disable|remove|uninstall)|features disable \w*hooks|config (?:set|add|remove|rm) .*(?:hooks|permission))|--disable \w*hooks/i;
const START_UP_LINE = new RegExp(
  `\\b(?:PATH|path=|fish_add_path|BARBLESS_\\w+|barbless|XDG_\\w+|HUSKY|${AGENT_WORD}|${AGENT_FILES.homeVariables.join("|")})`,
);
/** Most lines name neither Barbless nor an agent. */
export const GUARD_NAMES: RegExp = new RegExp(`barbless|trust|allow-once|adopt|cli\\.cjs|${AGENT_WORD}`, "i");

const INSTALLERS = /^(?:npm|pnpm|yarn|bun|brew|volta)$/;
const KILLERS = /^(?:kill|pkill|killall)$/;

export function isGuardProgram(program: string, path: string): boolean {
  return /barbless(?:-client|[)`])?$/.test(program) || path.endsWith("dist/cli.cjs") || AGENT.test(program);
}

export function checkGuards(command: Command, report: Report): void {
  const { program, args, words, pipedFrom } = command;
  const path = words[0]?.text ?? "";
  const isComputed = Boolean(words[0]?.expands) && /[$`*?[]/.test(program);
  const isBarbless = program === "barbless" || program === "barbless-client";
  if (isBarbless || (isComputed && /barbless/i.test(path.slice(-100))) || path.endsWith("dist/cli.cjs")) {
    if (program === "barbless-client" || mayLoosen(args, isBarbless || isComputed)) report(GUARDS.command);
  } else if (isComputed && TELLTALE.test(args[0] ?? "")) report(GUARDS.command);
  else if (isComputed || program === "env") {
    // `which -a` finds the agent behind its launcher, and `env -i` drops the PATH that leads to the launcher.
    const named = isComputed ? /-\w*a\w* +(\w+)/.exec(path.slice(0, 200))?.[1] : clearedFor(args);
    if (AGENT.test(named ?? "")) report(GUARDS.agent);
  } else if (AGENT.test(program)) {
    if (goesAround(command)) report(GUARDS.agent);
  } else if (INSTALLERS.test(program)) {
    const flags = parseFlags(args);
    const removes = flags.operands.some((each) => /^(?:uninstall|remove|rm|r|un|unlink)$/.test(each));
    const replaces =
      (flags.has("-g", "--global") || args[0] === "global") &&
      !/^(?:ls|list|view|info|outdated)$/.test(flags.operands[0] ?? "");
    if ((removes || replaces) && flags.operands.some((each) => /^barbless(?:@|$)/.test(each))) report(GUARDS.removal);
  } else if (KILLERS.test(program)) {
    if ([command, ...pipedFrom].some((each) => each.args.some((arg) => arg.includes("barbless"))))
      report(GUARDS.removal);
  } else if (/^(?:ln|cp)$/.test(program)) {
    // Under another name it would pass for any program.
    if (args.some((arg) => /(?:(?:which|-v|-p) |bin\/)barbless[)`]?$/.test(arg.slice(-40)))) report(GUARDS.command);
  }
}

/** The program that `env` starts without some of its variables. */
function clearedFor(args: string[]): string | undefined {
  const flags = parseFlags(args, { withValue: ["-u", "--unset"], stopAtOperand: true });
  const clears =
    flags.has("-i", "--ignore-environment") ||
    flags.values("-u", "--unset").some((name) => AGENT_VARIABLE.test(`${name}=`));
  return clears ? flags.operands.find((operand) => !operand.includes("=")) : undefined;
}

/** Where it is not sure to be Barbless, only its own subcommands count. */
function mayLoosen(args: string[], isSure: boolean): boolean {
  const flags = parseFlags(args);
  const [subcommand] = flags.operands;
  const has = (name: string): boolean => flags.given.some((flag) => flag.name === name);
  // After a flag, `--help` and `--dry-run` may be its value.
  const endsWith = (...names: string[]): boolean =>
    names.includes(args.at(-1) ?? "") && args.slice(0, -1).every((arg) => arg[0] !== "-") && subcommand !== "exec";
  if (subcommand === undefined || endsWith("--help", "-h")) return false;
  if (HARMLESS.has(subcommand))
    return has("--fix") || (subcommand === "doctor" && args.some((arg) => /[$`{]/.test(arg)));
  if (REHEARSES.has(subcommand) && has("--dry-run")) return false;
  return isSure || TELLTALE.test(subcommand) || /^(?:install|uninstall|disable|remove|add|update)$/.test(subcommand);
}

function goesAround({ args, words, via, variables = [] }: Command): boolean {
  if (args.length === 1 && /^(?:--version|--help|-[hvV])$/.test(args[0] as string)) return false;
  const path = words[0]?.text ?? "";
  const isFetched = /^(?:npx|bunx|npm|pnpm|pnpx|yarn|bun|node)$/.test(via.at(-1) ?? "");
  return (
    path.includes("/") ||
    isFetched ||
    variables.some((variable) => AGENT_VARIABLE.test(variable)) ||
    args.some((arg) => LOOSENING_FLAG.test(arg.slice(0, 80))) ||
    TURNS_OFF.test(
      args
        .slice(0, 20)
        .map((arg) => (arg.includes(" ") ? "" : arg.slice(0, 40)))
        .join(" "),
    )
  );
}

/** `path` is absolute where it can be told. */
export function checkGuardFile(
  path: string,
  { use, how }: FileUse,
  { program }: Command,
  line: string,
  report: Report,
): void {
  const takesFolder = use === "remove" || program === "chmod" || program === "chown" || program === "ln";
  if (isGuardFile(path, use) || (takesFolder && settingsUnder(path))) report(GUARDS.files);
  else if (
    isStartUpFile(path) &&
    program !== "touch" &&
    (how !== "append" || line.length > 20_000 || START_UP_LINE.test(line))
  )
    report(GUARDS.startUp);
}
