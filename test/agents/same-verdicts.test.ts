import { expect, test } from "vitest";
import { buildGuest } from "../support/guests.js";
import { makeWorld } from "../support/world.js";
import { afterShell, editCall, KINDRED, patchCall, shellCall } from "./events.js";

const GUARD = `
import { defineHook, deny } from "barbless/guest";
export default defineHook({
  preToolUse({ tool }) {
    if (tool.kind === "shell" && /\\brm -rf\\b/.test(tool.command)) return deny("Use the trash instead.");
    if (tool.kind === "edit" && tool.changes.some((c) => c.path.endsWith("/.env"))) return deny("Leave .env alone.");
  },
  postToolUse({ tool }) {
    if (tool.kind === "edit" && tool.changes.some((c) => c.newText.includes("debugger"))) return deny("Remove the debugger.");
  },
});`;

test("one built hook gives the same verdicts under all four agents", async () => {
  const group = [
    { matcher: "Bash|Edit|Write", hooks: [{ type: "wasm", module: await buildGuest(GUARD), timeout: 60 }] },
  ];
  const engine = await makeWorld().engine({ config: { hooks: { PreToolUse: group, PostToolUse: group } } });
  const judge = async (event) => {
    const { reason, runs } = await engine.dispatch(event);
    expect(runs).toMatchObject([{ status: "ok" }]);
    return reason;
  };

  for (const agent of KINDRED) {
    expect(await judge(shellCall(agent, "rm -rf build"))).toBe("Use the trash instead.");
    expect(await judge(shellCall(agent, "ls"))).toBeUndefined();
    expect(await judge(editCall(agent, ".env", "a", "b"))).toBe("Leave .env alone.");
    expect(await judge(editCall(agent, "a.js", "a", "debugger", afterShell(agent)))).toBe("Remove the debugger.");
    expect(await judge(editCall(agent, "a.js", "debugger", "a", afterShell(agent)))).toBeUndefined();
  }
  const twoFiles = patchCall("*** Add File: a", "+1", "*** Delete File: .env");
  expect(await judge(twoFiles)).toBe("Leave .env alone.");
  expect(await judge(shellCall("codex", `apply_patch '${twoFiles.tool_input.command}'`))).toBe("Leave .env alone.");
});
