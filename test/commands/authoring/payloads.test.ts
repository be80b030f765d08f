import { expect, test } from "vitest";
import { receive, toolResultOf } from "../../../src/agents/index.js";
import { payloadOf } from "../../../src/commands/authoring/payloads.js";
import { TYPED_EVENTS } from "../../../src/commands/publishing/requested.js";
import { KINDRED } from "../../agents/events.js";

const ALL = KINDRED.join(" ");

function eventsOf(step: object) {
  return KINDRED.flatMap((agent) => {
    const payload = payloadOf(step, { agent, workspace: "/w", sessionId: "s" });
    return payload ? [receive(payload, { agent, cwd: "/" })] : [];
  });
}

test.each([
  [{ shell: "ls" }, { kind: "preToolUse", tool: { kind: "shell", command: "ls" } }, ALL],
  [
    { write: { path: "a", text: "1\n\n2\n" } },
    { tool: { changes: [{ kind: "create", path: "/w/a", newText: "1\n\n2\n" }] } },
    ALL,
  ],
  [
    { edit: { path: "/b", oldText: "1", newText: "2" } },
    { tool: { changes: [{ kind: "update", path: "/b", newText: expect.stringMatching(/^2\n?$/) }] } },
    ALL,
  ],
  [{ read: "a" }, { tool: { kind: "read", path: "/w/a" } }, "claude grok gemini"],
  [
    { mcp: { server: "my_db", tool: "run_query", input: { a: 1 } } },
    { tool: { kind: "mcp", server: "my_db", tool: "run_query", input: { a: 1 } } },
    ALL,
  ],
  [{ prompt: "Hi" }, { kind: "userPromptSubmit", prompt: "Hi" }, ALL],
  [
    { event: "Stop", alreadyContinued: true, lastMessage: "Done" },
    { kind: "stop", alreadyContinued: true, lastMessage: "Done" },
    ALL,
  ],
  [{ event: "SessionStart" }, { kind: "sessionStart", source: "startup" }, ALL],
  [{ event: "PreCompact", source: "manual" }, { kind: "preCompact", trigger: "manual" }, ALL],
  [{ event: "PostToolUseFailure", shell: "ls", output: "No" }, { error: "No" }, "claude grok"],
  [{ shell: "ls", subagent: "reader" }, { session: { subagent: { agentType: "reader" } } }, "claude grok codex"],
])("%j is one event to each agent that has it", (step, expected, agents) => {
  const events = eventsOf(step).map(({ event }) => event);
  expect(events.map(({ session }) => session.agent).join(" ")).toBe(agents);
  for (const event of events) expect(event).toMatchObject(expected);
});

test.each(TYPED_EVENTS)("%s is read whole, under its own name", (name) => {
  const events = eventsOf({ event: name, ...(/Tool|Permission/.test(name) && { shell: "ls" }) });
  expect(events.length).toBeGreaterThan(1);
  for (const { event, incomplete } of events)
    expect([event.kind.toLowerCase(), incomplete]).toEqual([name.toLowerCase(), undefined]);
});

test.each([{ shell: "ls" }, { read: "a" }])("the output of %j reaches the hook", (tool) => {
  for (const received of eventsOf({ event: "PostToolUse", ...tool, output: "hello" }))
    expect(toolResultOf(received).text).toBe("hello");
});
