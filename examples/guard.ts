import { defineHook, deny } from "barbless/guest";

export default defineHook({
  preToolUse({ tool }) {
    if (tool.kind === "shell" && /\brm -rf\b/.test(tool.command)) return deny("Use the trash instead.");
  },
  postToolUse({ tool }) {
    if (tool.kind === "edit" && tool.changes.some((change) => /\bdebugger\b/.test(change.newText))) {
      return deny("Remove the debugger.");
    }
  },
});
