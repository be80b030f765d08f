// No config, as people type or save it, turns a guard off in silence: it runs, or each call says that it didn't.
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findMistakes } from "../../src/commands/inspection/find-mistakes.js";
import { takeInventory } from "../../src/commands/inspection/inventory.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../support/world.js";
import { command, FILES, markdown, OWN, running, type World } from "./support.js";

const DENY = "exit 2";
const guard = command(DENY);
const group = { matcher: "Bash", hooks: [guard] };
const [GROUP, GUARD] = [JSON.stringify(group), JSON.stringify(guard)];
const handler = (entry: unknown) => hooksOn("PreToolUse", [entry], "Bash");
const matching = (matcher: unknown) => hooksOn("PreToolUse", [guard], matcher);
const guarding = (fields: object) => handler({ ...guard, ...fields });
const RM = shellEvent("rm -rf build");
const READ = payload("claude-code/PreToolUse-Read");

test.for(
  [
    ...["PreTooluse", "pre_tool_use", "preToolUse", "PreToolUse ", "PreToolUes", "BeforeTool"].map((event) =>
      hooksOn(event, [guard], "Bash"),
    ),
    ...["bash", "BASH", "Shell", "^bash$", "^(bash|edit)$", "bash.*", "Edit Bash", "Edit; bash", "Bash\u00a0"].map(
      matching,
    ),
    ...["\u200bBash", "Edit | Bash.*", "Bash(rm *)", "bash(rm:*)", "Bash|mcp__db", ["Edit", "Bash"]].map(matching),
    ...["bash(rm *)", "Bash (rm *)", 'Bash("rm *")', "Shell(rm *)", ["Bash(rm *)"]].map((rule) =>
      guarding({ if: rule }),
    ),
    ...[{ timeout: "10" }, { timeout: "10s" }, { async: "false" }, { onFailure: "deny" }].map(guarding),
    ...[{ type: "Command" }, { type: "comand" }, { type: undefined }, { grants: { read: "*" } }].map(guarding),
    ...[
      { Type: "command", Command: DENY },
      { tpye: "command", comand: DENY },
    ].map(handler),
    ...[group, [{ ...guard, matcher: "Bash" }], [{ ...group, hooks: guard }]].map((PreToolUse) => ({
      hooks: { PreToolUse },
    })),
    ...["hook", "Hooks", "handlers"].map((key) => ({ hooks: { PreToolUse: [{ matcher: "Bash", [key]: [guard] }] } })),
    ...["hook", "Hooks", "hoosk"].map((key) => ({ [key]: { PreToolUse: [group] } })),
    { PreToolUse: [group] },
    { hooks: { hooks: { PreToolUse: [group] } } },
    `{"hooks": {"PreToolUse": [${GROUP}], "PreToolUse": []}}`,
    `{"hooks": {"PreToolUse": [${GROUP}]}, "hooks": {"Stop": []}}`,
  ].map((config) => [config]),
)("%j runs as it was meant, and check names the slip", async ([config]) => {
  const world = makeWorld();
  world.inHome(OWN, config);
  const engine = await world.engine();
  expect(await engine.dispatch(RM)).toMatchObject({ decision: "deny", messages: [], runs: [{ status: "ok" }] });
  expect(await engine.dispatch(READ)).toMatchObject({ runs: [], messages: [] });
  const findings = findMistakes(await takeInventory({ cwd: world.project, env: world.env }));
  expect(findings).toContainEqual(expect.objectContaining({ level: "mistake", line: expect.any(Number) }));
});

test.for([{ timeout: 0 }, { timeout: "soon" }, { name: 1 }, { onFailure: "maybe" }, { timout: 5 }])(
  "a guard with %j runs without that field, and the user hears of it once",
  async (fields) => {
    const engine = await makeWorld().engine({ config: guarding(fields) });
    expect(await engine.dispatch(RM)).toMatchObject({
      decision: "deny",
      messages: [expect.stringContaining("hooks[0].")],
    });
    expect(await engine.dispatch(RM)).toMatchObject({ decision: "deny", messages: [] });
  },
);

async function expectToldEachTime(world: World, path: string, options = {}) {
  const engine = await world.engine(options);
  for (let call = 0; call < 3; call++) {
    const { decision, messages } = await engine.dispatch(RM);
    expect([decision, messages.at(-1)]).toEqual(["pass", expect.stringContaining(path)]);
  }
  expect((await engine.dispatch(payload("claude-code/SessionStart", { session_id: RM.session_id }))).messages).toEqual(
    [],
  );
  return engine;
}

test.for(
  [
    ...[
      "Bsah",
      "Bas",
      "Bash.",
      "Bash:rm",
      "Bash(rm:*)|Bash(mv:*)",
      "Bash&Edit",
      "*Bash",
      "Bash(",
      'tool == "Bash"',
      "rm -rf",
      "Bash(rm *)|Bash(mv *)",
      1,
    ].map(matching),
    ...["rm *", "rm", "Bsah(rm *)", "Edit(*.ts)", "Bash(^rm .*)", "Bash(rm *) || Bash(mv *)", true].map((rule) =>
      guarding({ if: rule }),
    ),
    ...[DENY, { type: "command" }, { type: "command", cmd: DENY }, { type: "script", command: DENY }, group].map(
      handler,
    ),
    ...["PreToolCall", "beforeShellExecution", "Bash"].map((event) => hooksOn(event, [guard])),
    ...[DENY, [DENY], { Bash: DENY }, [{ matcher: "Bash" }]].map((PreToolUse) => ({ hooks: { PreToolUse } })),
    ...[[group], group, { guards: { PreToolUse: [group] } }].map((hooks) => ({ hooks })),
    { hooks: { Stop: [{ hooks: [], PreToolUse: [group] }] } },
    { guards: { PreToolUse: [group] } },
    { permissions: running(DENY) },
    { version: 2, ...running(DENY) },
    guard,
    [group],
    `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [${GUARD}], "matcher": "Edit", "hooks": []}]}}`,
    JSON.stringify(running(DENY)).replaceAll('"', "”"),
    JSON.stringify(running(DENY)).slice(0, 30),
    Buffer.from(`\uFEFF${JSON.stringify(running(DENY))}`, "utf16le"),
  ].map((config) => [config]),
)("%j is told on each call", async ([config]) => {
  const world = makeWorld();
  await expectToldEachTime(world, world.inHome(OWN, config));
});

test.for([
  ["a dangling link", OWN, (path: string) => symlinkSync("nowhere", path)],
  ["a dangling link", ".config/barbless", (path: string) => symlinkSync("nowhere", path)],
  ["a dangling link", ".claude", (path: string) => symlinkSync("nowhere", path)],
  ["a dangling link", ".grok/hooks", (path: string) => symlinkSync("nowhere", path)],
  ["a loop of links", OWN, (path: string) => symlinkSync("hooks.json", path)],
  ["a folder", OWN, (path: string) => mkdirSync(path)],
  ["a folder", FILES.claude, (path: string) => mkdirSync(path)],
  ...[
    ".config/barbless",
    ".grok/hooks",
    ".barbless/hooks.json",
    `${OWN}.txt`,
    `${OWN}c`,
    ".config/barbless/hook.json",
  ].map((path) => ["a config", path, (_: string, world: World) => world.inHome(path, running(DENY))]),
])("%s at ~/%s is told on each call", async ([, path, make]) => {
  const world = makeWorld();
  mkdirSync(dirname(join(world.home, path)), { recursive: true });
  make(join(world.home, path), world);
  await expectToldEachTime(world, join(world.home, path));
});

test("so is a named config that is not there", async () => {
  await expectToldEachTime(makeWorld(), "absent.json", { config: "absent.json" });
});

test("only the calls that a broken hook would have judged say so, and none once it is switched off", async () => {
  const world = makeWorld();
  const broken = guarding({ command: [], if: "Bash(rm *)" });
  const engine = await expectToldEachTime(world, world.inHome(OWN, broken));
  for (const event of [{ ...READ, session_id: RM.session_id }, shellEvent("ls")]) {
    expect((await engine.dispatch(event)).messages).toEqual([]);
  }
  const off = await world.engine({ config: { ...broken, disableAllHooks: true } });
  await off.dispatch(RM);
  expect((await off.dispatch(RM)).messages).toEqual([]);
});

test("a broken guard that fails closed denies the calls that it would have judged", async () => {
  const engine = await makeWorld().engine({ config: guarding({ command: [], onFailure: "block" }) });
  expect(await engine.dispatch(RM)).toMatchObject({ decision: "deny", runs: [{ status: "skipped" }] });
  expect((await engine.dispatch(RM)).messages).toEqual([expect.stringContaining("did not judge this call")]);
  expect((await engine.dispatch(READ)).runs).toEqual([]);
});

test("a broken skill is recalled only while it is active", async () => {
  const world = makeWorld();
  const file = world.inHome(
    ".claude/skills/ship/SKILL.md",
    markdown("ship", "PreToolUse", DENY).replace("  Pre", "\tPre"),
  );
  const engine = await world.engine();
  expect((await engine.dispatch(RM)).messages).toHaveLength(1);
  expect((await engine.dispatch(RM)).messages).toEqual([]);
  engine.openScope({ kind: "skill", name: "ship" });
  expect((await engine.dispatch(RM)).messages).toEqual([expect.stringContaining(file)]);
});

test("a project's mistake is told once, and on each call after the user has approved hooks there", async () => {
  const world = makeWorld();
  world.inProject(FILES.claude, hooksOn("Stop", [command("true")]));
  const file = world.inProject(".barbless/hooks.json", "{");
  const engine = await world.engine();
  expect([(await engine.dispatch(RM)).messages.length, (await engine.dispatch(RM)).messages.length]).toEqual([1, 0]);
  await world.barbless(["trust", "--yes"]);
  await expectToldEachTime(world, file);
});

test.for([
  ...[
    "Edit|Write|ExitPlanMode",
    "mcp__files__(read|write)",
    "^(?!Read).*",
    "Bash(.*)",
    "deploy",
    "Web(Fetch|Search)",
  ].map((matcher) => hooksOn("PreToolUse", [command("true")], matcher)),
  { $schema: "x", _parked: running(DENY), description: "none", hooks: { $comment: "none yet" } },
  { version: "1", hooks: {} },
])("%j is no mistake", async (config) => {
  const world = makeWorld();
  world.inHome(OWN, config);
  world.inProject(".codex", "");
  const { problems, mends } = await takeInventory({ cwd: world.project, env: world.env });
  expect([...problems, ...mends]).toEqual([]);
});

test("an event from an unknown caller is judged as far as it can be, and reported", async () => {
  const reading = command(`grep -q '"tool_name":"Bash"' && exit 2`);
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [reading], "Bash") });
  const stranger = { conversation_id: "c1", workspace_roots: ["/home/dev/project"], cwd: "" };
  const call = { tool_name: "Shell", tool_input: { command: "rm -rf build" } };
  const told = (text: string) => [expect.stringMatching(`not from an agent that Barbless knows.*${text}`)];
  for (const [event, decision, text] of [
    [{ ...stranger, ...call, hook_event_name: "preToolUse" }, "deny", "judged as PreToolUse"],
    [{ ...RM, timestamp: "2026-01-01T00:00:00.000Z" }, "deny", "judged as PreToolUse"],
    [{ ...stranger, hook_event_name: "beforeCommand", command: "rm -rf build" }, "pass", "no guard judged it"],
    [{ ...call, hook_event_name: "PreToolCall" }, "pass", "no guard judged it"],
  ]) {
    expect(await engine.dispatch(JSON.stringify(event), { agent: "claude" })).toMatchObject({
      decision,
      messages: told(text),
    });
  }
  expect((await engine.dispatch(payload("claude-code/Stop", { hook_event_name: "NextYear" }))).messages).toEqual([]);
});
