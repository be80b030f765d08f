import { defineHook, deny, exec, git, state } from "barbless/guest";

export default defineHook({
  postToolUse({ tool }) {
    if (tool.kind !== "edit") return;
    exec("prettier", ["--write", ...tool.changes.map((change) => change.path)]);
    state.update<number>("edits", (count = 0) => count + 1);
  },
  preToolUse({ tool }) {
    const commits = tool.kind === "shell" && /\bgit commit\b/.test(tool.command);
    if (commits && git.branch() === "main") return deny("Commit on a branch.");
  },
});
