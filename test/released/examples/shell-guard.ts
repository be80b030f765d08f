import { ask, defineHook, deny, parseFlags, parseShell } from "barbless/guest";

export default defineHook({
  preToolUse({ tool }) {
    if (tool.kind !== "shell") return;
    const line = parseShell(tool.command);
    if (!line.ok) return ask(`This can't be read: ${line.problem}.`);
    for (const { program, args } of line.commands)
      if (program === "rm" && parseFlags(args).has("-r", "-R", "--recursive")) return deny("No recursive rm.");
  },
});
