import { defineHook, deny } from "barbless/guest";

export default defineHook({
  preToolUse({ tool }) {
    if (tool.kind === "shell" && /\brm -rf\b/.test(tool.command)) return deny("Use the trash instead.");
  },
  postToolUse({ tool }) {
    if (tool.kind === "edit" && tool.changes.some((c) => c.newText.includes("debugger")))
      return deny("Remove the debugger.");
  },
});
