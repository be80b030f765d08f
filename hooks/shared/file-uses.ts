import { parseFlags } from "barbless/guest";
import type { Command } from "./commands.js";
import { asGit } from "./git-command.js";
import { isItem, searchBehind, searchOf } from "./searches.js";
import { baseName, byName, choicesIn, wordsOf } from "./words.js";

export interface FileUse {
  /** As the command spells it. */
  path: string;
  /** `remove` takes all that is under a folder too. */
  use: "read" | "write" | "remove";
  /**
   * `load` reads it into the shell, and shows nothing. `append` keeps what is there. `filter` means that the last name is
   * a search's pattern, in which a star fits a leading dot too.
   */
  how?: "load" | "append" | "filter";
}

type Reader = (command: Command) => FileUse[];

/** For a program that does one thing to each of its operands. */
function operands(use: FileUse["use"], values?: string): Reader {
  return ({ args }) => as(use, parseFlags(args, { withValue: wordsOf(values) }).operands);
}

// biome-ignore format: a table
const READERS = byName<Reader>([
  ["cat tac nl head tail less more most pager bat batcat view strings xxd od hd hexdump hexyl base64 base32 basenc uuencode", operands("read")],
  ["cut uniq rev fold fmt pr paste join column expand unexpand shuf split csplit look iconv", operands("read")],
  ["diff sdiff diff3 vimdiff colordiff delta cmp comm zcat zless bzcat xzcat pv get-content", operands("read", "-x --exclude")],
  ["tar gtar bsdtar zip gzip bzip2 xz zstd 7z 7za cpio ditto", operands("read", "-x --exclude")],
  ["touch chmod chown chgrp chattr setfacl sponge patch ed ex vi vim nvim nano pico emacs micro hx", operands("write", "--reference")],
  ["truncate", operands("write", "-s -r --size --reference")],
  ["rm rmdir unlink shred srm trash trash-put rimraf del-cli remove-item", operands("remove")],
  ["cp gcp mv gmv install ln rsync scp", copied],
  ["grep egrep fgrep zgrep ggrep ugrep rg ag ack", searched],
  ["sed gsed awk gawk mawk perl jq yq", filtered],
  ["find gfind", (command) => (command.args.includes("-delete") ? found(command, "remove", true) : [])],
  ["curl wget", transferred],
  ["git", usedByGit],
  ["tee", ({ args }) => as("write", parseFlags(args).operands, parseFlags(args).has("-a", "--append") ? "append" : undefined)],
  ["source .", ({ args }) => as("read", args.slice(0, 1), "load")],
  ["sort", ({ args }) => flagged(args, "", "-o --output", true)],
  ["xargs parallel", ({ args }) => as("read", parseFlags(args, { withValue: ["-a", "--arg-file"], stopAtOperand: true }).values("-a", "--arg-file"))],
  ["dd", ({ args }) => args.flatMap((arg) => (/^[io]f=/.test(arg) ? as(arg[0] === "i" ? "read" : "write", [arg.slice(3)]) : []))],
  ["docker podman kubectl", ({ args }) => (args[0] === "cp" ? as("read", parseFlags(args).operands.slice(1, 2).map(withoutHost)) : [])],
]);

/** The files that a command names, for the usual file tools. What another program opens can't be told from a line. */
export function fileUses(command: Command): FileUse[] {
  const named = READERS.get(command.program)?.(command) ?? [];
  const item = command.via.length > 0 ? named.findLast(({ path }) => isItem(path, command)) : undefined;
  const uses = item ? [...named, ...found(command, item.use)] : named;
  for (const { operator, target, writes } of command.redirects) {
    if (writes) uses.push({ path: target.text, use: "write", how: operator.endsWith(">>") ? "append" : undefined });
    else if (operator === "<") uses.push({ path: target.text, use: "read" });
  }
  return uses;
}

const MAX_FILTERS = 16;

function found(command: Command, use: FileUse["use"], isTheSearch?: boolean): FileUse[] {
  const search = isTheSearch ? searchOf(command) : searchBehind(command);
  return search ? filtersIn(search.starts, search.names, use) : [];
}

function filtersIn(folders: string[], filters: string[], use: FileUse["use"]): FileUse[] {
  const names = filters.flatMap((filter, index) =>
    index < MAX_FILTERS && filter.length < 256 ? choicesIn(filter) : filter,
  );
  // Most guarded files are known by their names, so the first folder stands for the others where there are many.
  const some = folders.length * names.length > MAX_FILTERS ** 2 ? folders.slice(0, 1) : folders;
  const paths = some.flatMap((folder) => names.map((name) => `${folder}/${name}`));
  return as(use, paths, "filter");
}

function flagged(args: string[], reads: string, writes: string, readsOperands?: boolean): FileUse[] {
  const flags = parseFlags(args, { withValue: wordsOf(reads, writes) });
  const read = [...flags.values(...wordsOf(reads)), ...(readsOperands ? flags.operands : [])];
  return [...as("read", read), ...as("write", flags.values(...wordsOf(writes)))];
}

function transferred({ program, args }: Command): FileUse[] {
  const sent = args.flatMap((arg) => /^(?:(?:-[dF]|[\w-]+=)?@|file:\/\/)([^;]+)/.exec(arg)?.[1] ?? []);
  const output = program === "curl" ? "-o --output" : "-O --output-document";
  return [
    ...flagged(args, program === "curl" ? "-T --upload-file" : "--post-file --body-file", output),
    ...as("read", sent),
  ];
}

function copied({ program, args }: Command): FileUse[] {
  const isRemote = program === "rsync" || program === "scp";
  const values = program === "rsync" ? "-e -f --exclude --filter" : isRemote ? "-i -o -P -F" : "-t --target-directory";
  const flags = parseFlags(args, { withValue: wordsOf(values, program === "install" ? "-m -o -g" : "") });
  const sources = flags.operands.map((path) => (isRemote ? withoutHost(path) : path));
  const target = (isRemote ? undefined : flags.values("-t", "--target-directory")[0]) ?? sources.pop();
  if (target === undefined) return [];
  // The target may be a folder.
  const inTarget = sources.map((source) => `${target}/${baseName(source)}`);
  const isSent = isRemote && target !== flags.operands.at(-1);
  return [
    ...as(program.endsWith("mv") ? "remove" : "read", sources),
    ...as("write", isSent ? [] : [target, ...inTarget]),
  ];
}

function withoutHost(path: string): string {
  return path.replace(/^[^/:]+:/, "");
}

const SEARCH_VALUES = wordsOf(
  "-e -f -A -B -C -m -g -t --regexp --file --glob --iglob --exclude --exclude-dir --include --type --context --max-count",
);

function searched({ program, args }: Command): FileUse[] {
  const flags = parseFlags(args, { withValue: SEARCH_VALUES });
  // These print no line of the file.
  if (
    flags.has("-q", "-c", "-l", "--quiet", "--count", "--files-with-matches") ||
    (program !== "rg" && flags.has("-L"))
  )
    return [];
  const paths = flags.operands.slice(flags.has("-e", "-f", "--regexp", "--file") ? 0 : 1);
  const filters = flags.values("--include", "-g", "--glob", "--iglob").filter((filter) => filter[0] !== "!");
  return [
    ...as("read", paths),
    ...(filters.length > 0 ? filtersIn(paths.length > 0 ? paths : ["."], filters, "read") : []),
  ];
}

/** Their first operand is a program, unless a flag gives that. */
function filtered({ program, args }: Command): FileUse[] {
  const scriptFlags = program[1] === "q" ? ["-f"] : ["-e", "-f", "--expression", "--file"];
  // All that follows the `i` of `-i.safe` is a suffix, and macOS has it as a word of its own.
  const plain = args.flatMap((arg, index) =>
    arg === "" && args[index - 1] === "-i" ? [] : arg.replace(/^(-[a-zE]*?i).+/, "$1"),
  );
  const flags = parseFlags(plain, { withValue: [...scriptFlags, "-F", "-v"] });
  const paths = flags.operands.slice(flags.has(...scriptFlags) ? 0 : 1);
  return as(flags.has("-i", "--in-place", "--inplace") ? "write" : "read", paths);
}

const GIT_USES_FILES =
  /^(?:mv|rm|show|cat-file|diff|difftool|diff-(?:tree|index|files)|log|whatchanged|blame|annotate|grep|archive|format-patch)$/;
const SUMMARIES = wordsOf("--stat --numstat --shortstat --name-only --name-status --summary --quiet --no-patch");

function usedByGit(command: Command): FileUse[] {
  const git = command.args.some((arg) => GIT_USES_FILES.test(arg)) ? asGit(command) : undefined;
  if (!git || !GIT_USES_FILES.test(git.subcommand)) return [];
  const { subcommand, flags } = git;
  const { operands: paths } = flags;
  if (subcommand === "mv" || subcommand === "rm")
    return flags.has("--cached", "-n", "--dry-run") ? [] : as("remove", paths);
  if (subcommand === "grep")
    return flags.has("-q", "-c", "-l", "-L", "--name-only")
      ? []
      : as("read", paths.slice(flags.has("-e", "-f") ? 0 : 1), "filter");
  // `REVISION:PATH` is printed whole, whatever the flags.
  const inRevisions = [...paths, ...flags.values("-L")].flatMap(
    (word) => /^(?::\d|[^:]*):(?![(!^])(.+)/.exec(word)?.[1] ?? [],
  );
  if (subcommand === "cat-file") return flags.has("-t", "-s", "-e") ? [] : as("read", inRevisions);
  const hasPatch = flags.has("-p", "-u", "-U", "--patch", "--cc");
  const printsFiles = hasPatch || !(subcommand === "log" || subcommand === "whatchanged" || flags.has(...SUMMARIES));
  const named = printsFiles ? [...paths.filter((path) => !path.includes(":")), ...flags.values("--contents")] : [];
  return [...as("read", inRevisions), ...as("read", named, "filter")];
}

function as(use: FileUse["use"], paths: string[], how?: FileUse["how"]): FileUse[] {
  return paths.map((path) => ({ path, use, how }));
}
