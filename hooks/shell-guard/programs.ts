import { parseFlags, type ShellCommand } from "barbless/guest";
import { asGit, type GitCommand, isDryRun } from "../shared/git-command.js";
import type { Report } from "./rules.js";

const FORMATS = /^(?:mkfs(?:\.\w+)?|mke2fs|mkswap|newfs\w*|wipefs|blkdiscard|fdisk|sfdisk|sgdisk|gdisk|parted)$/;
const SHELLS = /^(?:(?:ba|z|da|k|mk|a|fi)?sh|source|\.|eval)$/;
const INTERPRETERS = /^(?:python[\d.]*|node|perl|ruby|php)$/;
const DOWNLOAD = /^\s*(?:[$<]\(|`)\s*(?:curl|wget)\b/;

/** For each program, the operands that destroy something that no file of the project can bring back. */
const DESTROYS = new Map<string, RegExp>([
  ["terraform", /^destroy\b|^apply .*-destroy\b/],
  ["tofu", /^destroy\b|^apply .*-destroy\b/],
  ["pulumi", /^(?:destroy|down)\b/],
  ["cdk", /^destroy\b/],
  ["kubectl", /\bdelete (?:.* )?(?:ns|namespaces?|pvc?|nodes?|crds?|--all|-A)(?:[ /]|$)/],
  ["helm", /^(?:uninstall|delete)\b/],
  ["docker", /^volume (?:rm|prune)\b|^system prune .*--volumes|^compose (?:.* )?down .*(?:-v|--volumes)\b/],
  ["docker-compose", /\bdown .*(?:-v|--volumes)\b/],
  ["aws", /\bs3 (?:rb |rm .*--recursive)| (?:terminate-instances|delete-(?:db-\w+|stack|bucket|table|cluster))\b/],
  ["gcloud", /\b(?:projects|instances|clusters) delete\b/],
  ["az", /\b(?:group|vm) delete\b/],
  ["gh", /^repo delete\b/],
  ["npm", /^unpublish\b/],
  ["dropdb", /^/],
  ["redis-cli", /\bflush(?:all|db)\b/i],
  ["crontab", /(?:^| )-r\b/],
]);

/** Judges the commands whose harm doesn't depend on a path. */
export function checkProgram(command: ShellCommand, report: Report): void {
  const { program, args } = command;
  const git = asGit(command);
  const loss = git && discardedBy(git);
  if (loss) report("git-discard", `would throw away ${loss}`);
  if (args.includes("--help") && args.length < 4) return;
  if (erasesDisk(command)) report("disk", "would erase a disk");
  if (halts(command)) report("halt", "would stop the machine, or all of the user's programs");
  if (runsUnseenScript(command))
    report("piped-script", "would run a script that nobody has seen. Save it to a file and read it first");

  const pattern = DESTROYS.get(program);
  if (!pattern) return;
  const { operands } = parseFlags(args);
  const flags = args.filter((arg) => arg[0] === "-");
  // Flags come last, wherever they were written. The cut keeps the patterns quick.
  const text = [...operands.slice(0, 12), ...new Set(flags)]
    .map((arg) => arg.slice(0, 40))
    .slice(0, 60)
    .join(" ");
  if (pattern.test(text) && !flags.some((arg) => /^--dry-?run(?:=client|=server)?$/.test(arg))) {
    report("infrastructure", "would destroy data or infrastructure");
  }
}

function discardedBy(git: GitCommand): string | undefined {
  const { subcommand, flags } = git;
  const { operands } = flags;
  const takesAll = operands.some((path) => /^(?:\.\/?|\*|:\/)$/.test(path));
  const when = (condition: boolean, loss: string = "uncommitted changes") => (condition ? loss : undefined);
  switch (subcommand) {
    case "reset":
      return when(flags.has("--hard"));
    case "checkout":
      return when(takesAll || flags.has("-f", "--force"));
    case "switch":
      return when(flags.has("-f", "--force", "--discard-changes"));
    case "restore":
      return when(takesAll && (flags.has("-W", "--worktree") || !flags.has("-S", "--staged")));
    case "clean":
      return when(!isDryRun(git), "untracked files");
    case "stash":
      return when(operands[0] === "clear", "every stash");
    case "reflog":
      return when(operands[0] === "expire", "the way back to lost commits");
    case "push": {
      const forces = flags.has("-f", "--force", "--mirror") || operands.some((refspec) => refspec[0] === "+");
      return when(forces && !isDryRun(git), "commits on the remote. Use --force-with-lease");
    }
    default:
      return undefined;
  }
}

function erasesDisk({ program, args }: ShellCommand): boolean {
  if (program === "diskutil") return /^(?:erase|zero|random|secureErase|partitionDisk|reformat)/i.test(args[0] ?? "");
  if (program === "zpool" || program === "zfs") return args[0] === "destroy";
  if (!FORMATS.test(program) || !args.some((arg) => /^(?:\/dev\/|\$)/.test(arg))) return false;
  if (program === "wipefs") return parseFlags(args).has("-a", "-o", "--all", "--offset");
  const onlyLists =
    /disk$|parted/.test(program) &&
    (parseFlags(args).has("-l", "-p", "--list", "--print") || (args.at(-1) === "print" && args.length < 4));
  return !onlyLists;
}

function halts({ program, args, pipedFrom, words }: ShellCommand): boolean {
  if (/^(?:shutdown|reboot|halt|poweroff|killall5)$/.test(program)) return !args.includes("-c");
  if (program === "systemctl") return args.some((arg) => /^(?:poweroff|reboot|halt|kexec)$/.test(arg));
  if (program === "init" || program === "telinit") return args[0] === "0" || args[0] === "6";
  if (program === "kill") return args.lastIndexOf("-1") > 0 && args[0] !== "-0" && args[0] !== "-l";
  // The heart of a fork bomb.
  return words.length === 1 && program === ":" && pipedFrom[0]?.program === ":";
}

function runsUnseenScript({ program, args, pipedFrom, input, redirects }: ShellCommand): boolean {
  const isShell = SHELLS.test(program);
  if (!isShell && !INTERPRETERS.test(program)) return false;
  const flags = parseFlags(args, {
    withValue: isShell ? ["-o"] : ["-c", "-e", "-m", "-p", "-r", "-E"],
    stopAtOperand: true,
  });
  const script =
    flags.values("-c", "-e")[0] ??
    flags.operands[0] ??
    redirects.findLast(({ operator }) => operator[0] === "<")?.target.text;
  if (DOWNLOAD.test(script ?? "")) return true;
  const readsInput = /^(?:-|\/dev\/stdin)$/.test(flags.operands[0] ?? "-") || (isShell && flags.has("-s"));
  if (!readsInput || pipedFrom.length === 0 || input !== undefined || flags.has("-n")) return false;
  // `cat setup.sh | sh` hides no more than `sh setup.sh` does.
  if (isShell) return !pipedFrom.every((source) => source.program === "cat" && source.pipedFrom.length === 0);
  return (
    !flags.has("-c", "-e", "-m", "-p", "-r", "-E") &&
    pipedFrom.some((source) => /^(?:curl|wget|base64)$/.test(source.program))
  );
}
