import { defineHook, deny } from "barbless/guest";

export default defineHook({
  preToolUse({ tool }) {
    if (tool.kind === "shell" && /\brm -rf\b/.test(tool.command)) return deny("Use the trash instead.");
  },
});
