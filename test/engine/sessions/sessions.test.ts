import { existsSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { receive } from "../../../src/agents/index.js";
import { Sessions } from "../../../src/engine/sessions/index.js";
import { SessionStore } from "../../../src/engine/sessions/store.js";
import type { Outcome } from "../../../src/event/outcome.js";
import { keepLateOutput, takeLateOutput } from "../../../src/runners/command/late-output.js";
import { sessionFolder } from "../../../src/system/session-folder.js";
import { userFolders } from "../../../src/system/user-folders.js";
import { command, load, markdown, OWN, running } from "../../config/support.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../../support/world.js";

const claude = (name: string, fields = {}) => payload(`claude-code/${name}`, { session_id: "s", ...fields });
const grok = (name: string, id: string, fields = {}) =>
  payload(`grok/${name}`, { session_id: id, sessionId: id, ...fields });
const bash = (fields = {}) => claude("PreToolUse-Bash", fields);

/** Each event gets a new `Sessions`, as it does in a one-shot process, unless one is passed. */
async function setUp(files: Record<string, unknown>) {
  const world = makeWorld();
  for (const [path, content] of Object.entries(files)) world.inHome(path, content);
  const { hooks, selected } = await load(world);
  const folders = userFolders(world.env);
  const send = (
    event: object,
    { status = "ok", sessions = new Sessions(folders), ...said } = {} as Record<string, never>,
  ) => {
    const received = receive(event, { cwd: world.project });
    sessions.enter(received, selected(event), hooks);
    const due = sessions.enter(received, selected(event), hooks);
    const outcome: Outcome = { decision: "pass", context: [], messages: [], runs: [], ...structuredClone(said) };
    sessions.leave(received, due.map((hook) => ({ hook, result: { status } })) as never, outcome);
    sessions.holdDroppedContext(received, outcome);
    return { ...outcome, ran: due.map(({ name }) => name) };
  };
  const stored = () =>
    readdirSync(join(folders.state, "sessions"), { recursive: true, withFileTypes: true }).filter((e) => e.isFile());
  return { world, folders, send, stored };
}

describe("a sub-agent's hooks", () => {
  const files = { ".claude/agents/db.md": markdown("db", "PreToolUse", "sql guard") };
  const db = { agent_id: "a1", agent_type: "db" };

  test("judge its events, and no other agent's", async () => {
    const { send } = await setUp(files);
    send(claude("SubagentStart", db));
    expect(send(bash(db)).ran).toEqual(["sql guard"]);
    expect(send(bash()).ran).toEqual([]);
    expect(send(bash({ agent_id: "a2", agent_type: "Explore" })).ran).toEqual([]);
  });

  test("hold although Barbless never saw it start", async () => {
    expect((await setUp(files)).send(bash(db)).ran).toEqual(["sql guard"]);
  });

  test("follow it by its id until it really stops, and leave nothing behind", async () => {
    const { send, stored } = await setUp(files);
    const own = grok("PreToolUse-run_terminal_command", "child");
    const subagent = { subagentId: "child", subagentType: "db" };
    expect(send(own).ran).toEqual([]);
    send(grok("SubagentStart", "parent", subagent));
    send(grok("SubagentStop", "child", subagent), { decision: "deny" });
    expect(send(own).ran).toEqual(["sql guard"]);
    expect(send(grok("PreToolUse-run_terminal_command", "parent")).ran).toEqual([]);
    send(grok("SubagentStop", "child", subagent));
    expect(send(own).ran).toEqual([]);
    expect(stored()).toEqual([]);
  });

  test("on Stop run when the sub-agent stops", async () => {
    const { send } = await setUp({ ".claude/agents/db.md": markdown("db", "Stop", "gate") });
    expect(send(claude("Stop")).ran).toEqual([]);
    expect(send(claude("SubagentStop")).ran).toEqual([]);
    expect(send(claude("SubagentStop", db)).ran).toEqual(["gate"]);
  });
});

describe("a skill's hooks", () => {
  const files = { ".claude/skills/deploy/SKILL.md": markdown("ship", "PreToolUse", "guard") };
  const skillCall = bash({ tool_name: "Skill", tool_input: { skill: "ship" } });

  test.for([
    ["the Skill tool", skillCall],
    ["a slash command", claude("UserPromptExpansion", { command_name: "ship" })],
    ["a prompt with its folder's name", claude("UserPromptSubmit", { prompt: "/deploy now" })],
  ] as const)("are active from %s to the session's end", async ([, invocation]) => {
    const { send, stored } = await setUp(files);
    expect(send(bash()).ran).toEqual([]);
    send(invocation);
    expect(send(bash()).ran).toEqual(["guard"]);
    expect(send(bash({ session_id: "other" })).ran).toEqual([]);
    send(claude("SessionEnd"));
    expect(send(bash()).ran).toEqual([]);
    expect(stored()).toEqual([]);
  });

  test("stay off if the call is denied", async () => {
    const { send } = await setUp(files);
    send(skillCall, { decision: "deny" });
    expect(send(bash()).ran).toEqual([]);
  });

  test("can be opened by an embedder, for one session or all", async () => {
    const { send, folders } = await setUp(files);
    const sessions = new Sessions(folders);
    const ranIn = () => ["s", "other"].map((id) => send(bash({ session_id: id }), { sessions }).ran.length);
    const closeOne = sessions.openScope({ kind: "skill", name: "ship" }, "s");
    const closeAll = sessions.openScope({ kind: "skill", name: "ship" });
    expect(ranIn()).toEqual([1, 1]);
    closeAll();
    closeAll();
    expect(ranIn()).toEqual([1, 0]);
    closeOne();
    expect(ranIn()).toEqual([0, 0]);
  });
});

test("`once` is used up by the first run that ends well, in that session", async () => {
  const { send } = await setUp({ [OWN]: hooksOn("PreToolUse", [command("a", { once: true }), command("b")]) });
  expect(send(bash(), { status: "timeout" }).ran).toEqual(["a", "b"]);
  expect(send(bash()).ran).toEqual(["a", "b"]);
  expect(send(bash()).ran).toEqual(["b"]);
  expect(send(bash({ session_id: "other" })).ran).toEqual(["a", "b"]);
});

describe("a Stop loop", () => {
  const gate = [{ hooks: [command("gate")] }];
  const files = { [OWN]: { hooks: { Stop: gate, SubagentStop: gate } } };
  const block = { decision: "deny", reason: "Tests fail." };
  const blocksOf = (send, event: (n: number) => object, times = 10) =>
    Array.from({ length: times }, (_, n) => send(event(n), block)).filter(({ decision }) => decision === "deny").length;
  const stop = (n: number) => claude("Stop", { stop_hook_active: n > 0 });

  test("ends after 8, says so, and starts again with the next prompt", async () => {
    const { send } = await setUp(files);
    expect(blocksOf(send, () => claude("Stop"))).toBe(8);
    expect(send(claude("Stop"), block)).toMatchObject({
      decision: "pass",
      messages: [expect.stringMatching(/at work 8 times in a row, which is the cap.*Tests fail\.$/)],
    });
    send(claude("UserPromptSubmit"));
    expect(blocksOf(send, () => claude("Stop"))).toBe(8);
  });

  test("starts again when the agent clears its flag, or a hook lets it stop", async () => {
    const { send } = await setUp(files);
    expect([blocksOf(send, stop), blocksOf(send, stop, 5)]).toEqual([8, 5]);
    send(stop(1));
    expect(blocksOf(send, () => stop(1))).toBe(8);
  });

  test("is counted for each sub-agent apart", async () => {
    const { send } = await setUp(files);
    expect(blocksOf(send, (n) => claude("SubagentStop", { agent_id: `a${n % 2}` }), 20)).toBe(16);
    expect(blocksOf(send, stop)).toBe(8);
  });

  test("counts context, which keeps an agent at work too", async () => {
    const { send } = await setUp(files);
    const contexts = Array.from({ length: 10 }, (_, n) => send(stop(n), { context: ["More."] }).context);
    expect(contexts.flat()).toHaveLength(8);
  });

  test("is not reset by the prompt event of Gemini CLI's retry", async () => {
    const { send } = await setUp(files);
    const retry = (n: number) => {
      send(payload("gemini-cli/BeforeAgent", { session_id: "s" }));
      return payload("gemini-cli/AfterAgent", { session_id: "s", stop_hook_active: n > 0 });
    };
    expect([blocksOf(send, retry), blocksOf(send, retry)]).toEqual([8, 8]);
  });

  test("is still capped in one engine if nothing can be written, and the user is told", async () => {
    const { send, folders, world } = await setUp(files);
    world.inHome(".local/state", "a file in the way");
    const sessions = new Sessions(folders);
    const outcomes = Array.from({ length: 10 }, (_, n) => send(stop(n), { ...block, sessions }));
    expect(outcomes.filter(({ decision }) => decision === "deny")).toHaveLength(8);
    expect(outcomes[0].messages).toEqual([expect.stringContaining("can't be written (ENOTDIR)")]);
  });
});

describe("late output", () => {
  test("arrives once, in order, with the session's next event that can carry it", async () => {
    const { send, folders } = await setUp({ [OWN]: running("slow", { async: true }) });
    keepLateOutput(folders, "s", { context: ["first"], messages: ["done"] });
    keepLateOutput(folders, "s", { context: ["second"] });
    expect(send(bash({ session_id: "other" })).context).toEqual([]);
    expect(send(claude("Stop")).context).toEqual([]);
    expect(send(bash(), { decision: "deny" }).context).toEqual([]);
    expect(send(claude("UserPromptSubmit"))).toMatchObject({ context: ["first", "second"], messages: ["done"] });
    expect(send(bash()).context).toEqual([]);
  });

  test("is bounded, and a damaged item costs only itself", async () => {
    const { folders } = await setUp({});
    for (let n = 0; n < 40; n++) keepLateOutput(folders, "s", { context: [`${n} ${"x".repeat(2e4)}`] });
    writeFileSync(join(sessionFolder(folders, "s"), "late/0.json"), '{"conte');
    const texts = takeLateOutput(folders, "s").flatMap(({ context }) => context);
    expect(texts).toHaveLength(32);
    expect(texts[0]).toMatch(/^8 x{9998}… \[cut by Barbless\]$/);
  });

  test("includes context that Grok would drop", async () => {
    const { send } = await setUp({ [OWN]: hooksOn("SessionStart", [command("brief")]) });
    send(grok("SessionStart", "g"), { context: ["We use pnpm."] });
    send(grok("UserPromptSubmit", "g"));
    expect(send(grok("PreToolUse-grep", "g")).context).toEqual(["We use pnpm."]);
    expect(send(grok("PreToolUse-grep", "g")).context).toEqual([]);
  });

  test("is not lost in silence if it can't be kept", async () => {
    const { send, world } = await setUp({ [OWN]: hooksOn("SessionStart", [command("brief")]) });
    world.inHome(".local/state", "a file in the way");
    expect(send(grok("SessionStart", "g"), { context: ["We use pnpm."] }).messages).toEqual([
      expect.stringContaining("can't be written (ENOTDIR), so a hook's context will not reach the model"),
    ]);
  });
});

describe("the store", () => {
  test("is not made by events that need nothing remembered", async () => {
    const { send, folders } = await setUp({
      [OWN]: { hooks: { ...running("a").hooks, ...hooksOn("Stop", [command("b")]).hooks } },
      ".claude/skills/a/SKILL.md": markdown("a", "Stop", "c"),
    });
    for (const name of ["SessionStart", "UserPromptSubmit", "PreToolUse-Bash", "SubagentStart", "Stop", "SessionEnd"]) {
      send(claude(name));
    }
    expect(existsSync(folders.state)).toBe(false);
  });

  test("is private, and no session id chooses a path", async () => {
    const { send, folders, stored } = await setUp({ [OWN]: running("a", { once: true }) });
    send(shellEvent("ls", "claude", { session_id: `../../../${"x".repeat(5000)}\0` }));
    expect(stored()).toHaveLength(1);
    expect(statSync(join(folders.state, "sessions")).mode & 0o777).toBe(0o700);
  });

  test("forgets sessions that are old, or beyond the newest 500", async () => {
    const { folders } = await setUp({});
    const store = new SessionStore(folders);
    store.append("old", "fact");
    utimesSync(sessionFolder(folders, "old"), 0, 0);
    store.append("new", "fact");
    expect([store.read("old", "fact"), store.read("new", "fact")]).toEqual([undefined, ""]);
    for (let n = 0; n < 505; n++) store.append(`${n}`, "fact");
    expect(readdirSync(join(folders.state, "sessions/v1"))).toHaveLength(500);
  });
});
