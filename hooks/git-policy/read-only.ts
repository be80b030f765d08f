import { parseFlags, type ShellCommand } from "barbless/guest";
import { parseShell } from "../../patterns/shell/parse.js";
import { showsNoSecret } from "./contents.js";

const MAX_LENGTH = 2000;
const QUOTED = /'[^']*'|"[^"$`\\!]*"/g;
const QUIETING = / (?:2>&1|2?> ?\/dev\/null)(?=[ ;|&\n]|$)/g;
const PLAIN_COMMAND = /^ *(?:git|head|tail|wc|cat|sort|uniq|grep)(?: (?:[\w./:=@,+%^~ -]|@\{[\w-]+\})*)?$/;
/** To rule these out first spares asking the host where the line runs. */
const USUAL_CHANGE = /^git (?:add|commit|push|pull|fetch|checkout|switch|merge|rebase) /;

/** These print names, hashes and messages, and no file's content. */
const LISTS =
  /^(?:status|shortlog|describe|rev-parse|rev-list|merge-base|ls-files|ls-tree|show-ref|for-each-ref|check-ignore|count-objects)$/;
/** These write a file, run a program, or read a file that git doesn't track. */
const UNSAFE_FLAGS =
  "--output --ext-diff --textconv --exclude-from --exclude-per-directory -X --show-signature --help".split(" ");
/** A path outside the project, or a format that prints a whole object or checks a signature. */
const UNSAFE_WORD = /^[/~]|(?:^|[/:])\.\.(?:\/|$)|%\(\*?(?:raw|signature)|%[-+ ]?G/;
const LISTING_FLAG =
  /^(?:-[arvl]+|--(?:list|all|remotes|verbose|show-current|no-color|color|merged|no-merged|contains|points-at|(?:sort|format)=.*))$/;
const TAKES_OPERANDS = /^(?:-l|--(?:list|merged|no-merged|contains|points-at))$/;
/** All the arguments that each filter may have. None names a file. */
const FILTERS = new Map([
  ["head", /^(?:-[nc] ?\d+|-\d+)?$/],
  ["tail", /^(?:-[nc] ?\+?\d+|-\d+)?$/],
  ["wc", /^(?:-[lwc]+)?$/],
  ["cat", /^$/],
  ["sort", /^(?:-[rnuV]+ ?)*$/],
  ["uniq", /^(?:-[cdu]+)?$/],
]);

/** An allow skips the user's prompt, so the line must be plain to the eye as well as to the parser. */
export function isPlain(line: string): boolean {
  if (line.length > MAX_LENGTH || !line.includes("git") || USUAL_CHANGE.test(line)) return false;
  const outline = line.trim().replace(QUOTED, "Q").replace(QUIETING, "");
  return outline.split(/&&|\|\||[|;\n]/).every((part) => PLAIN_COMMAND.test(part));
}

/** Whether all that a plain line does is to look at the repository, with no secret in sight, and to trim what git prints. */
export function onlyReads(line: string, workspace: string): boolean {
  const parsed = parseShell(line);
  return parsed.ok && parsed.commands.length > 0 && parsed.commands.every((each) => isHarmless(each, workspace));
}

function isHarmless({ program, args, words, pipedFrom }: ShellCommand, workspace: string): boolean {
  if (words.some(({ expands }) => expands)) return false;
  if (program === "git") return gitOnlyReads(args[0] === "--no-pager" ? args.slice(1) : args, workspace);
  if (pipedFrom.length === 0) return false;
  if (program === "grep")
    return args.filter((arg) => !/^-(?:[ivEFcnow]+|[ABC]\d+)$/.test(arg)).length === 1 && args.at(-1)?.[0] !== "-";
  return FILTERS.get(program)?.test(args.join(" ")) ?? false;
}

function gitOnlyReads([subcommand = "", ...args]: string[], workspace: string): boolean {
  // One at a time, since a `--` may be another flag's value, and end nothing. `status -v` prints a patch.
  const unsafe = subcommand === "status" ? [...UNSAFE_FLAGS, "-v", "--verbose"] : UNSAFE_FLAGS;
  if (args.some((arg) => parseFlags([arg]).has(...unsafe) || UNSAFE_WORD.test(arg))) return false;
  switch (subcommand) {
    case "branch":
    case "tag": {
      const flags = args.filter((arg) => arg[0] === "-");
      const mayName = flags.length === args.length || flags.some((arg) => TAKES_OPERANDS.test(arg));
      return (
        mayName && flags.every((arg) => LISTING_FLAG.test(arg) && (subcommand === "branch" || !/^-[^-]*[av]/.test(arg)))
      );
    }
    case "remote":
      // A remote's address may hold a token.
      return args.length === 0;
    case "stash":
      return (
        /^(?:list|show)$/.test(args[0] ?? "") &&
        showsNoSecret(args[0] === "list" ? "log" : "stash", args.slice(1), workspace)
      );
    case "worktree":
      return args[0] === "list";
    case "reflog":
      return args[0] === "show"
        ? showsNoSecret("log", args.slice(1), workspace)
        : args.every((arg) => /^(?:-n|-?\d+|--oneline)$/.test(arg));
    default:
      return LISTS.test(subcommand) || showsNoSecret(subcommand, args, workspace);
  }
}
