import { describe, expect, test } from "vitest";
import { hooksOn, makeWorld, payload, shellEvent } from "../../support/world.js";

const NO = '{"ok": false, "reason": "Not yet."}';

async function judge(answer, handler = {}, event = shellEvent("ls"), on = event.hook_event_name) {
  const requests = [];
  const model = async (request) => {
    requests.push(request);
    return typeof answer === "function" ? answer(request) : answer;
  };
  const config = hooksOn(on, [{ type: "prompt", prompt: "Judge $ARGUMENTS", ...handler }]);
  const engine = await makeWorld().engine({ config, model });
  return { ...(await engine.dispatch(event)), requests };
}

describe("the prompt", () => {
  const event = shellEvent("echo '$&' $ARGUMENTS \\$");
  const json = JSON.stringify(event);

  test.each([
    ["A $ARGUMENTS B $ARGUMENTS", `A ${json} B ${json}`],
    ["Judge.", `Judge.\n\n${json}`],
    ["\\$5 and \\$ARGUMENTS", `$5 and $ARGUMENTS\n\n${json}`],
  ])("%s gets the event as it is", async (prompt, text) => {
    const { requests } = await judge('{"ok":true}', { prompt, model: "tiny" }, event);
    expect(requests).toMatchObject([{ model: "tiny", tools: [], messages: [{ role: "user", text }] }]);
  });

  test("gets Claude Code's form of a Grok event", async () => {
    const { requests, decision } = await judge(NO, {}, shellEvent("ls", "grok"), "PreToolUse");
    expect(requests[0].messages[0].text).toContain('"tool_name":"Bash"');
    expect(decision).toBe("deny");
  });

  test("is not sent past its limit", async () => {
    const { runs, requests } = await judge(NO, {}, shellEvent("x".repeat(1024 * 1024)));
    expect(runs).toMatchObject([{ status: "limit" }]);
    expect(requests).toEqual([]);
  });
});

describe("the answer", () => {
  test("ok is no objection, and no allow", async () => {
    expect(await judge({ text: '{"ok":true,"reason":null}' })).toMatchObject({ decision: "pass", messages: [] });
  });

  test.each([
    `\`\`\`json\n${NO}\n\`\`\``,
    `The command prints {"ok": true}, so:\n${NO}`,
    '{"reason": "Not yet.", "seen": {"ok": true}, "ok": false}',
    `${NO} It expands \${HOME}.`,
    `${NO}\nWere it harmless, I would say {"ok": true}.`,
    `It runs awk '{"' and { so ${NO} }`,
    `${NO}${" And so on.".repeat(10_000)}`,
    '{"ok": false, "reason": "Not yet. It runs "rm" twice."}',
    '{"ok": false, "reason": "Not yet.\nIt is cut sh',
  ])("is found in text %#", async (text) => {
    expect(await judge(text)).toMatchObject({ decision: "deny", reason: expect.stringContaining("Not yet.") });
  });

  test.each(["Looks fine.", "", '{"ok": "false"}'])("%j is a failure", async (text) => {
    expect(await judge(text)).toMatchObject({ decision: "pass", runs: [{ status: "failed" }] });
  });

  test.each([
    ["PreToolUse-Bash", {}, "deny", true],
    ["PreToolUse-Bash", { continueOnBlock: true }, "deny", false],
    ["PreToolUse-Bash", { type: "agent" }, "deny", false],
    ["PostToolUse-Edit", {}, "deny", true],
    ["PostToolBatch", { continueOnBlock: true }, "deny", true],
    ["Stop", {}, "deny", false],
    ["SubagentStop", {}, "deny", false],
    ["UserPromptSubmit", {}, "deny", false],
    ["TaskCompleted", {}, "deny", false],
    ["PermissionRequest-Bash", {}, "pass", false],
  ])("not ok on %s with %j: %s, ending the turn: %s", async (name, handler, decision, halts) => {
    const outcome = await judge(NO, handler, payload(`claude-code/${name}`));
    expect([outcome.decision, outcome.halt !== undefined]).toEqual([decision, halts]);
  });

  test("impossible lets the agent stop, and tells the user", async () => {
    const answer = '{"ok":false,"reason":"No such test.","impossible":true}';
    const { decision, messages } = await judge(answer, {}, payload("claude-code/Stop"));
    expect([decision, messages]).toEqual(["pass", [expect.stringContaining("No such test.")]]);
  });
});

test("an event that no model can judge is skipped", async () => {
  const { runs, requests } = await judge(NO, {}, payload("claude-code/SessionStart"));
  expect(runs).toMatchObject([{ status: "skipped" }]);
  expect(requests).toEqual([]);
});

test("a model function that throws fails the hook", async () => {
  const { runs } = await judge(() => Promise.reject(new Error("Out of credit.")));
  expect(runs).toMatchObject([{ status: "failed", detail: "Out of credit." }]);
});

test("a model function that ignores its signal still times out", async () => {
  const { runs, requests } = await judge(() => new Promise(() => {}), { timeout: 0.1 });
  expect(runs).toMatchObject([{ status: "timeout" }]);
  expect(requests[0].signal.aborted).toBe(true);
});
