import { type Flags, parseFlags, type ShellCommand } from "barbless/guest";

export interface GitCommand {
  /** The flags before the subcommand. */
  global: Flags;
  subcommand: string;
  args: string[];
  flags: Flags;
}

const GLOBAL_VALUES = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"];
const VALUES: Record<string, string[]> = {
  push: ["-o", "--push-option", "--repo", "--receive-pack", "--exec"],
  commit: ["-m", "-F", "-C", "-c", "-t", "--message", "--file", "--author", "--date", "--trailer"],
  merge: ["-m", "-F", "-s", "-X", "--message"],
  checkout: ["-b", "-B", "--orphan"],
  switch: ["-c", "-C", "--create", "--orphan"],
  restore: ["-s", "--source"],
  clean: ["-e", "--exclude"],
  subtree: ["-P", "--prefix"],
  stash: ["-m", "--message"],
  tag: ["-m", "-F", "-u", "--message", "--file"],
  worktree: ["-b", "-B", "--reason"],
  grep: ["-e", "-f", "-A", "-B", "-C", "-m"],
  log: ["-n", "-S", "-G", "-L", "--grep", "--author"],
  blame: ["-L", "--contents"],
  config: ["-f", "--file"],
};

export function asGit({ program, args: all }: ShellCommand): GitCommand | undefined {
  if (!/^git(?:-|$|\.exe$)/i.test(program)) return undefined;
  const global = parseFlags(program[3] === "-" ? [program.slice(4), ...all] : all, {
    withValue: GLOBAL_VALUES,
    stopAtOperand: true,
  });
  const [subcommand = "", ...args] = global.operands;
  const withValue = Object.hasOwn(VALUES, subcommand) ? VALUES[subcommand] : [];
  return { global, subcommand, args, flags: parseFlags(args, { withValue }) };
}

/** Whether a flag is on in the end: `-n --no-dry-run` is a real run. */
export function isDryRun({ flags }: GitCommand): boolean {
  return flags.has("-n", "--dry-run") && !flags.has("--no-dry-run");
}
