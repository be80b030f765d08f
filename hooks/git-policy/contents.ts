// Git has many flags that print a patch or search one, so only those known to do neither are accepted.
import { git } from "barbless/guest";
import { isSecretPath } from "../../patterns/guarded-paths.js";

/** With one of these, `diff` and `show` leave their patch out. */
const SUMMARY = /^(?:-s|--(?:stat(?:=[\d,]+)?|numstat|shortstat|name-only|name-status|summary|raw|no-patch|quiet))$/;
const VALUED = "-n|--(?:max-count|skip|author|committer|grep|since|until|after|before|date)";
const TAKES_VALUE = new RegExp(`^(?:${VALUED})$`);
const HISTORY_FLAG = new RegExp(
  `^(?:-n?\\d+|-[girzEFMw]|(?:${VALUED})=.*|--(?:format|pretty|decorate|color|abbrev|diff-filter|branches|tags|remotes)(?:=.*)?|` +
    "--(?:oneline|graph|all|reverse|follow|first-parent|left-right|cherry-pick|abbrev-commit|merges|merge-base|cached|" +
    "staged|relative|exit-code|(?:topo|date)-order|no-(?:merges|color|decorate|renames|commit-id|walk)))$",
  "s",
);
const BLAME_FLAG = /^(?:-[elnstw]+|-L(?:\d+(?:,\+?\d*)?)?|--(?:porcelain|line-porcelain|date=\w+))$/;
/** A bare hash or a tag may stand for a file's content, which `show` prints whatever its flags. */
const SURELY_A_COMMIT = /^(?:HEAD|@|[\w./@-]+[~^])[\d~^]*$/;
const FILE_IN_REVISION = /^[\w./@~^-]*:([^:]+)$/;

/**
 * Whether a command that can print files prints none, or only files that are known to be no secrets. A search or a patch
 * of the history never passes: any path in it may be a folder, and what it holds can't be told from the line.
 */
export function showsNoSecret(subcommand: string, args: string[], workspace: string): boolean {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const paths = args.slice(end + 1);
  const flags: string[] = [];
  const operands: string[] = [];
  for (let at = 0; at < end; at++) {
    const arg = args[at] as string;
    if (TAKES_VALUE.test(arg) && /^[^-]/.test(args[at + 1] ?? "")) flags.push(`${arg}=${args[++at]}`);
    else (arg[0] === "-" ? flags : operands).push(arg);
  }
  if ([...operands, ...paths].some(isSecretPath)) return false;

  const isPlain = flags.every((flag) => SUMMARY.test(flag) || HISTORY_FLAG.test(flag));
  const isSummary = isPlain && flags.some((flag) => SUMMARY.test(flag));
  const areOpen = (files: (string | undefined)[]): boolean =>
    files.length > 0 && files.every(isOpenFile) && isGitRoot(workspace);
  const namesOpenFiles = (words: string[]): boolean => areOpen(words.map((word) => FILE_IN_REVISION.exec(word)?.[1]));
  switch (subcommand) {
    case "log":
    case "diff-tree":
      return isPlain;
    case "diff":
      return isSummary || (isPlain && /^(?:HEAD)?$/.test(operands.join(" ")) && noSecretHasChanged(workspace));
    case "stash":
      return isSummary;
    case "show":
      return (isSummary && operands.every((each) => SURELY_A_COMMIT.test(each))) || namesOpenFiles(args);
    case "cat-file":
      return (
        args.length === 2 && (/^-[tse]$/.test(args[0] as string) || (args[0] === "-p" && namesOpenFiles(args.slice(1))))
      );
    case "blame":
      return flags.every((flag) => BLAME_FLAG.test(flag)) && areOpen([...operands, ...paths]);
    default:
      return false;
  }
}

/** It must be spelled in the one way that the list of secrets knows: no glob, no magic, no `.` or `//` on the way. */
function isOpenFile(written: string = ""): boolean {
  const path = written.replace(/^\.\//, "");
  return path.split("/").every((name) => /^(?!\.+$)[^:*?[\\]+$/.test(name)) && !isSecretPath(path);
}

function noSecretHasChanged(workspace: string): boolean {
  if (!isGitRoot(workspace)) return false;
  try {
    const tracked = git.status().flatMap(({ path, code }) => (code === "??" ? [] : path));
    // The status has only the new name of a renamed file.
    return ![...tracked, ...git.staged()].some(isSecretPath);
  } catch {
    return false;
  }
}

/** In a repository that starts above the workspace, a path can name a file outside it. */
function isGitRoot(workspace: string): boolean {
  try {
    return git.root() === workspace;
  } catch {
    // A missing grant must not keep the rest of the line from being judged.
    return false;
  }
}
