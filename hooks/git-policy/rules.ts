import { type Rule, unreadableRule } from "../shared/rules.js";

// biome-ignore format: a table
export const RULES = {
  push: { id: "git-policy.push", decision: "deny", catches: "A push to a protected branch, or of all branches", harm: "would push to a protected branch", safer: "Push a branch of your own, and open a pull request" },
  unclear: { id: "git-policy.unclear", decision: "ask", catches: "A push whose branch can't be told, or a git command behind a variable or an alias", harm: "may push to a protected branch", safer: "Spell the command out, and name the branch" },
  commit: { id: "git-policy.commit", decision: "pass", catches: "A commit or a merge on a protected branch", harm: "would commit on a protected branch", safer: "Make a branch first" },
  force: { id: "git-policy.force-push", decision: "ask", catches: "A forced push", harm: "may overwrite others' commits", safer: "Use --force-with-lease" },
  skipHooks: { id: "git-policy.skip-hooks", decision: "ask", catches: "`--no-verify`, `HUSKY=0`, `SKIP=…`, `LEFTHOOK=0` and their like; another `core.hooksPath`; uninstalling or removing the hooks", harm: "skips the repository's git hooks", safer: "Fix what they report instead" },
  unreadable: unreadableRule("git-policy.unreadable"),
} as const satisfies Record<string, Rule>;
