// examples/guard.ts as a classic hook.
const { hook_event_name: name, tool_input: input } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));

if (name === "PreToolUse" && /\brm -rf\b/.test(input.command ?? "")) block("Use the trash instead.");
if (name === "PostToolUse" && /\bdebugger\b/.test(input.new_string ?? input.content ?? "")) {
  block("Remove the debugger.");
}

function block(reason) {
  console.error(reason);
  process.exit(2);
}
