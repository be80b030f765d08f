import { parseFlags, parseShell, type ShellCommand } from "barbless/guest";

const MAX_LENGTH = 2000;
const QUOTED = /'[^']*'|"[^"$`\\!]*"/g;
const QUIETING = / (?:2>&1|2?> ?\/dev\/null)(?=[ ;|&\n]|$)/g;
const PLAIN_COMMAND = /^ *(?:git|head|tail|wc|cat|sort|uniq|grep)(?: (?:[\w./:=@,+%^~ -]|@\{[\w-]+\})*)?$/;

const READS =
  /^(?:status|diff|log|show|blame|shortlog|describe|grep|rev-parse|rev-list|merge-base|ls-files|ls-tree|cat-file|show-ref|for-each-ref|check-ignore|diff-tree|range-diff|count-objects)$/;
/** These write a file, run a program, or read a file that git doesn't track. */
const UNSAFE_FLAGS =
  "--output --ext-diff --textconv --filters --no-index --untracked --no-exclude-standard --open-files-in-pager -O --contents --ignore-revs-file --exclude-from --exclude-per-directory --show-signature --help".split(
    " ",
  );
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

/**
 * Whether all that a line does is to look at the repository, and to trim what git prints. An allow skips the user's
 * prompt, so the line must be plain to the eye as well as to the parser.
 */
export function onlyReads(line: string): boolean {
  if (line.length > MAX_LENGTH) return false;
  const outline = line.trim().replace(QUOTED, "Q").replace(QUIETING, "");
  if (!outline.split(/&&|\|\||[|;\n]/).every((part) => PLAIN_COMMAND.test(part))) return false;
  const parsed = parseShell(line);
  return parsed.ok && parsed.commands.length > 0 && parsed.commands.every(isHarmless);
}

function isHarmless({ program, args, words, pipedFrom }: ShellCommand): boolean {
  if (words.some(({ expands }) => expands)) return false;
  if (program === "git") return gitOnlyReads(args[0] === "--no-pager" ? args.slice(1) : args);
  if (pipedFrom.length === 0) return false;
  if (program === "grep")
    return args.filter((arg) => !/^-(?:[ivEFcnow]+|[ABC]\d+)$/.test(arg)).length === 1 && args.at(-1)?.[0] !== "-";
  return FILTERS.get(program)?.test(args.join(" ")) ?? false;
}

function gitOnlyReads([subcommand = "", ...args]: string[]): boolean {
  // One at a time, since a `--` may be another flag's value, and end nothing.
  const unsafe = [...UNSAFE_FLAGS, ...(/^(?:blame|grep|ls-files)$/.test(subcommand) ? ["-S", "-f", "-X"] : [])];
  if (args.some((arg) => parseFlags([arg]).has(...unsafe) || /^\/|(?:^|\/)\.\.(?:\/|$)/.test(arg))) return false;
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
      return /^(?:-v|--verbose|get-url \w[\w-]*)?$/.test(args.join(" "));
    case "stash":
      return args[0] === "list" || args[0] === "show";
    case "worktree":
      return args[0] === "list";
    case "reflog":
      return args[0] === "show" || args.every((arg) => /^(?:-n|-?\d+|--oneline)$/.test(arg));
    default:
      return READS.test(subcommand);
  }
}
