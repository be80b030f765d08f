import { expect, test } from "vitest";
import { claudeAgentHooks } from "../../src/adapters/claude-agent-sdk.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

async function callbackFor(event: string, command: string) {
  const runs = [];
  const config = hooksOn(event, [{ type: "command", command }]);
  const engine = await makeWorld().engine({ config, onRun: (run) => runs.push(run.status) });
  const [callback] = claudeAgentHooks(engine, { events: [event] })[event][0].hooks;
  const input = shellEvent("ls", "claude", { hook_event_name: event });
  return { runs, call: (signal = new AbortController().signal) => callback(input, "id", { signal }) };
}

const DENY = "echo No. >&2; exit 2";

test.for([
  ["PreToolUse", "true", {}],
  ["PreToolUse", DENY, { hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: "No." } }],
  ["TaskCompleted", DENY, { decision: "block", reason: "No." }],
  ["WorktreeCreate", "echo /a/b", { hookSpecificOutput: { worktreePath: "/a/b" } }],
])("on %s, a hook that does `%s`", async ([event, command, output]) => {
  const answer = await (await callbackFor(event, command)).call();
  expect(answer).toMatchObject(output);
  expect(Object.keys(answer)).toEqual(Object.keys(output));
});

test("the SDK's signal ends the hooks", async () => {
  const { call, runs } = await callbackFor("PreToolUse", "sleep 60");
  await call(AbortSignal.timeout(100));
  expect(runs).toEqual(["skipped"]);
});
