import { parseFlags, type ShellCommand } from "barbless/guest";
import { asGit } from "./git-command.js";

export interface FileUse {
  /** As the command spells it. */
  path: string;
  /** `remove` takes all that is under a folder too. */
  use: "read" | "write" | "remove";
}

const READS =
  /^(?:cat|tac|nl|head|tail|less|more|bat|strings|xxd|od|hexdump|base64|base32|cut|sort|uniq|rev|fold|paste|column|diff|cmp|comm|tar|zip|gzip)$/;
const WRITES = /^(?:tee|touch|truncate|chmod|chown|chgrp|sponge|patch|ed|ex|vi|vim|nano)$/;
const REMOVES = /^(?:rm|rmdir|unlink|shred|trash)$/;
const COPIES = /^(?:cp|mv|install|ln|rsync|scp)$/;
/** Their first operand is a pattern or a program, unless a flag gives that. */
const FILTERS = /^(?:[ef]?grep|rg|ag|g?sed|[gm]?awk|perl|jq|yq)$/;
const SEARCH_VALUES = "-e -f -A -B -C -m -g -t --regexp --glob --exclude --exclude-dir --include".split(" ");

/** The files that a command names, for the usual file tools. What another program opens can't be told from a line. */
export function fileUses(command: ShellCommand): FileUse[] {
  const redirected = command.redirects.flatMap(({ operator, target, writes }) =>
    writes || operator === "<" ? as(writes ? "write" : "read", [target.text]) : [],
  );
  return redirected.concat(named(command));
}

function named(command: ShellCommand): FileUse[] {
  const { program, args } = command;
  if (READS.test(program)) {
    const flags = parseFlags(args, { withValue: program === "sort" ? ["-o", "--output"] : ["--exclude"] });
    return [...as("read", flags.operands), ...as("write", flags.values("-o", "--output"))];
  }
  if (WRITES.test(program)) return as("write", parseFlags(args).operands);
  if (REMOVES.test(program)) return as("remove", parseFlags(args).operands);
  if (COPIES.test(program)) return copied(command);
  if (FILTERS.test(program)) return filtered(command);
  if (program === "dd")
    return args.flatMap((arg) => (/^[io]f=/.test(arg) ? as(arg[0] === "i" ? "read" : "write", [arg.slice(3)]) : []));
  if (program === "curl" || program === "wget") {
    const output = program === "curl" ? ["-o", "--output"] : ["-O", "--output-document"];
    const upload = ["-T", "--upload-file", "--post-file"];
    const flags = parseFlags(args, { withValue: [...output, ...upload] });
    const sent = args.flatMap((arg) => /^(?:-[dF]|[\w-]+=)?@([^;]+)/.exec(arg)?.[1] ?? []);
    return [...as("write", flags.values(...output)), ...as("read", [...sent, ...flags.values(...upload)])];
  }
  const git = asGit(command);
  if (git?.subcommand === "mv" || (git?.subcommand === "rm" && !git.flags.has("--cached")))
    return as("remove", git.flags.operands);
  return [];
}

function copied({ program, args }: ShellCommand): FileUse[] {
  const isRemote = program === "rsync" || program === "scp";
  const flags = parseFlags(args, {
    withValue: isRemote ? ["-e", "--exclude", ...(program === "scp" ? ["-i"] : [])] : ["-t", "--target-directory"],
  });
  const sources = [...flags.operands];
  const target = flags.values("-t", "--target-directory")[0] ?? sources.pop();
  if (target === undefined) return [];
  // The target may be a folder.
  const inTarget = sources.map((source) => `${target}/${source.slice(source.lastIndexOf("/") + 1)}`);
  return [...as(program === "mv" ? "remove" : "read", sources), ...as("write", [target, ...inTarget])];
}

function filtered({ program, args }: ShellCommand): FileUse[] {
  const searches = /grep|rg|ag/.test(program);
  const scriptFlags = /[jy]q/.test(program) ? ["-f"] : ["-e", "-f", "--regexp", "--expression", "--file"];
  // All that follows the `i` of `-i.safe` is a suffix.
  const plain = searches ? args : args.map((arg) => arg.replace(/^(-[a-zE]*?i).+/, "$1"));
  const flags = parseFlags(plain, { withValue: searches ? SEARCH_VALUES : [...scriptFlags, "-F", "-v"] });
  const paths = flags.operands.slice(flags.has(...scriptFlags) ? 0 : 1);
  // These print no line of the file.
  if (searches && flags.has("-q", "-c", "-l", "--quiet", "--count")) return [];
  return as(!searches && flags.has("-i", "--in-place", "--inplace") ? "write" : "read", paths);
}

function as(use: FileUse["use"], paths: string[]): FileUse[] {
  return paths.map((path) => ({ path, use }));
}
