import type { Call, Topic } from "../program.js";

/** A branch may have a dot in its name too, as `v1.2` and `release/2.x` do. */
const FILE =
  /^\.|\/$|[*?]|^:|(?:^|\/)(?:makefile|dockerfile|gemfile|license|readme)$|\.(?:[cm]?[jt]sx?|json[c5]?|ya?ml|toml|lock|mdx?|rst|txt|py|rb|go|rs|java|kts?|swift|[ch](?:pp)?|cc|cs|php|sh|s?css|html?|xml|sql|vue|svelte|tf|ini|cfg|conf|env|mod|sum|csv|svg|png|snap|exs?|dart|lua|gradle|proto|prisma|ipynb)$/;

/** `git checkout NAME` switches branches, and loses nothing. Any other operand is a path. */
function namesPaths({ operands, command, has }: Call): boolean {
  const { args } = command;
  if (args.slice(0, -1).includes("--") || has("--pathspec-from-file") || has("-p") || has("--patch")) return true;
  if (has("-b") || has("-B") || has("--orphan") || args.includes("--")) return false;
  return operands.length > 2 || has("--ours") || has("--theirs") || FILE.test(operands[1] ?? "");
}

const STASH = "Keep them with git stash first";
const BRANCH = "Check first that nobody needs it";

// biome-ignore format: a table
export const GIT: Topic = {
  title: "Lost work in version control",
  group: "git-discard",
  programs: [
    { names: "git", rules: [
      ["git.reset-hard", "reset --hard", "would throw away uncommitted changes", `${STASH}, or use --keep`],
      ["git.reset-merge", "reset --merge", "would throw away staged changes", `${STASH}, or use --keep`],
      ["git.checkout-force", "checkout -f|--force, switch -f|--force|--discard-changes", "would throw away uncommitted changes", STASH],
      ["git.checkout-path", "checkout", "would throw away the uncommitted changes to those files", STASH, { only: ["it names a path", namesPaths] }],
      ["git.restore", "restore !-S|--staged, restore -W|--worktree", "would throw away the uncommitted changes to those files", `${STASH}, or only unstage with --staged`],
      ["git.clean", "clean !-n", "would throw away untracked files", "See what would go with git clean -n"],
      ["git.rm-force", "rm -f|--force !--cached !-n", "would throw away the uncommitted changes to those files", "Leave out -f, or keep the files with --cached"],
      ["git.overwrite-tree", "read-tree --reset -u !-n, checkout-index -f|--force !--prefix", "would throw away uncommitted changes", STASH],
      ["git.stash-drop", "stash drop", "would throw away a stash", "Look at it with git stash show -p, or leave it there"],
      ["git.stash-clear", "stash clear", "would throw away every stash", "Drop only those that you made"],
      ["git.branch-delete", "branch -D, branch -d|--delete -f|--force", "would delete a branch even if its commits are nowhere else", "Use -d, which refuses to lose commits"],
      ["git.branch-overwrite", "branch -f|--force !-d|--delete, branch * * -M|-C", "would overwrite a branch, and may lose its commits", "Choose a new name"],
      ["git.tag-delete", "tag -d|--delete", "would delete a tag, of which git keeps no log", BRANCH],
      ["git.ref-delete", "update-ref -d|--delete", "would delete a ref with its log", "Use git branch -d"],
      ["git.worktree-remove", "worktree remove -f|--force", "would throw away the uncommitted changes in that worktree", "Leave out --force, and git refuses to lose them"],
      ["git.submodule-force", "submodule deinit|update -f|--force", "would throw away the uncommitted changes in submodules", "Leave out --force"],
      ["git.reflog-expire", "reflog expire|delete|drop !-n", "would throw away the way back to lost commits", "Let git expire its logs by itself"],
      ["git.prune", "gc --prune=now|all, prune !-n", "would throw away lost commits for good", "Run a plain git gc"],
      ["git.rewrite-history", "filter-branch, filter-repo !--analyze", "would rewrite the whole history", "Do it in a fresh clone"],
      ["git.push-force", "push -f|--force|--mirror !-n, push … +* !-n", "would throw away commits on the remote", "Use --force-with-lease"],
      ["git.push-delete", "push -d|--delete|--prune !-n, push … :* !-n !:", "would delete a branch or a tag on the remote", BRANCH],
    ] },
    { names: "git-filter-repo bfg", rules: [["bfg.rewrite-history", "!--analyze|--version", "would rewrite the whole history", "Do it in a fresh clone"]] },
    { names: "hg sl", values: "-R -r --cwd --repository", rehearses: "-n -p --print", rules: [
      ["hg.discard", "revert -C|--no-backup, update|up|goto|checkout|co -C|--clean, purge|clean, strip --no-backup", "would throw away uncommitted work", "Shelve it first"],
    ] },
    { names: "svn", values: "-m --username --password", rules: [
      ["svn.discard", "revert, cleanup --remove-unversioned, delete|del|rm|remove … *://*", "would throw away local changes, or delete from the repository", "Save a diff first"],
    ] },
  ],
};
