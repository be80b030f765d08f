// Reads a command as its program does, and fits it to the forms of the tables.
import { wildcard } from "../../patterns/wildcard.js";
import type { Allowance } from "../shared/allowance.js";
import type { Command } from "../shared/commands.js";
import { asGit } from "../shared/git-command.js";
import { wordsOf } from "../shared/words.js";
import type { Call, Program } from "./program.js";

/** These take no value in any program. */
const SWITCH = /^--(?:yes|force|quiet|debug|verbose|json|all|recursive|no-[\w-]+|dry-?run|help)$/;
const MAX_LETTERS = 16;

export function callOf(command: Command, { values = "", oneDash }: Partial<Program>): Call {
  const { args } = command;
  const takesValue = (flag: string): boolean => ` ${values} `.includes(` ${flag} `);
  const flags = new Map<string, string[]>();
  const note = (flag: string, value?: string): void => {
    const known = flags.get(flag) ?? [];
    if (value !== undefined) known.push(value);
    flags.set(flag, known);
  };
  const operands: string[] = [];
  const mayBeValue: boolean[] = [];
  /** The flag just before, if nothing is known of it. */
  let open: string | undefined;
  let flagsEnded = false;
  for (let at = 0; at < args.length; at++) {
    const written = args[at] as string;
    const arg = oneDash && /^-\w[\w-]/.test(written) ? `-${written}` : written;
    const [before, equals] = [open, arg.indexOf("=")];
    open = undefined;
    if (flagsEnded || arg.length < 2 || arg[0] !== "-") {
      if (before) note(before, arg);
      operands.push(arg.slice(0, 200).toLowerCase());
      mayBeValue.push(before !== undefined);
    } else if (arg === "--") flagsEnded = true;
    else if (arg[1] === "-" && equals > 0) note(arg.slice(0, equals), arg.slice(equals + 1));
    else if (arg[1] === "-") {
      note(arg, takesValue(arg) ? args[++at] : undefined);
      if (!takesValue(arg) && !SWITCH.test(arg)) open = arg;
    } else {
      for (let index = 1; index < Math.min(arg.length, MAX_LETTERS); index++) {
        open = `-${arg[index]}`;
        if (takesValue(open) || arg[index + 1] === "=") {
          note(open, arg.slice(index + 1).replace(/^=/, "") || args[++at]);
          open = undefined;
          break;
        }
        note(open);
      }
    }
  }
  return {
    command,
    operands,
    mayBeValue,
    // Go's programs turn a flag off with `--force=false`.
    has: (flag) => flags.has(flag) && !/^(?:false|none)$/i.test(flags.get(flag)?.at(-1) ?? ""),
    values: (flag) => flags.get(flag) ?? [],
  };
}

/** Git's flags differ by subcommand, and may be cut short. */
export function gitCallOf(command: Command): Call | undefined {
  const git = asGit(command);
  if (!git) return undefined;
  const { subcommand, flags, global } = git;
  const isOff = (flag: string): boolean => (flag === "-n" || flag === "--dry-run") && flags.has("--no-dry-run");
  return {
    command,
    operands: [subcommand, ...flags.operands].map((operand) => operand.slice(0, 200).toLowerCase()),
    mayBeValue: [],
    has(flag) {
      // `--h` is `--hard`, and `--d` is `--delete`.
      if (flag === "--help" || flag === "--dryrun")
        return [...global.given, ...flags.given].some(({ name }) => name === flag);
      return (
        flags.has(flag) &&
        !isOff(flag) &&
        (flag !== "--dry-run" || flags.given.some(({ name }) => name.startsWith("--dr")))
      );
    },
    values: (flag) => flags.values(flag),
  };
}

export function isRehearsal(call: Call, { rehearses }: Partial<Program>): boolean {
  const { operands, command } = call;
  if (call.has("--dry-run") || call.has("--dryrun") || call.has("--help") || operands[0] === "help") return true;
  // Elsewhere `-h` names a host, or halts.
  const asksForHelp = command.args.at(-1) === "-h" && !/^(?:shutdown|reboot|halt|poweroff)$/.test(command.program);
  return asksForHelp || (rehearses?.split(" ").some((form) => hasFlag(call, form)) ?? false);
}

export function fitsAnyForm(call: Call, forms: string, allowance: Allowance): boolean {
  return forms.split(", ").some((form) => fitsForm(call, form, allowance));
}

function fitsForm(call: Call, form: string, allowance: Allowance): boolean {
  const parts = wordsOf(form);
  const isCondition = (part: string): boolean => part[0] === "-" || part[0] === "!";
  const holds = (part: string): boolean => {
    if (part[0] === "-") return hasFlag(call, part);
    const excluded = part.slice(1);
    return !(excluded[0] === "-" ? hasFlag(call, excluded) : call.operands.some((each) => fitsWord(excluded, each)));
  };
  const path = parts.filter((part) => !isCondition(part));
  return fitsPath(call, path, 0, 0, allowance) && parts.filter(isCondition).every(holds);
}

function fitsPath(call: Call, path: string[], step: number, from: number, allowance: Allowance): boolean {
  const passesOver = path[step] === "…";
  const word = path[passesOver ? step + 1 : step];
  if (word === undefined) return true;
  for (let at = from; at < call.operands.length; at++) {
    allowance.spendOnMatching(4);
    const next = step + (passesOver ? 2 : 1);
    if (fitsWord(word, call.operands[at] as string) && fitsPath(call, path, next, at + 1, allowance)) return true;
    if (!passesOver && !call.mayBeValue[at]) break;
  }
  return false;
}

function fitsWord(choices: string, text: string): boolean {
  if (!choices.includes("*")) return `|${choices}|`.includes(`|${text}|`);
  return choices.split("|").some((choice) => wildcard(choice)(text));
}

function hasFlag(call: Call, part: string): boolean {
  const [flags = "", value] = part.split(/=(.*)/);
  return flags
    .split("|")
    .some((flag) => (value ? call.values(flag).some((each) => fitsWord(value, each.toLowerCase())) : call.has(flag)));
}
