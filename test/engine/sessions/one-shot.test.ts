import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { command, markdown, OWN, running, type World } from "../../config/support.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../../support/world.js";

const dispatch = async (world: World, event: object) =>
  JSON.parse(
    (await world.barbless(["dispatch", "--json"], { stdin: { ...event, session_id: "s", cwd: world.project } })).stdout,
  );

test("a skill's guard holds from one process to the next, and `once` is spent", async () => {
  const world = makeWorld();
  world.inHome(OWN, running("true", { once: true }));
  world.inHome(".claude/skills/careful/SKILL.md", markdown("careful", "PreToolUse", "echo no >&2; exit 2"));
  expect(await dispatch(world, shellEvent("ls"))).toMatchObject({ decision: "pass", runs: [{ hook: "true" }] });
  await dispatch(world, payload("claude-code/UserPromptExpansion", { command_name: "careful" }));
  expect(await dispatch(world, shellEvent("ls"))).toMatchObject({ decision: "deny", reason: "no", runs: [{}] });
});

test("an engine and a one-shot process share the count of a Stop loop", async () => {
  const world = makeWorld();
  world.inHome(OWN, hooksOn("Stop", [command("echo more >&2; exit 2", { name: "gate" })]));
  const engine = await world.engine();
  const stop = payload("claude-code/Stop", { session_id: "s", cwd: world.project });
  for (let n = 0; n < 8; n++) expect((await engine.dispatch(stop)).decision).toBe("deny");
  expect(await dispatch(world, stop)).toMatchObject({
    decision: "pass",
    messages: [expect.stringContaining("the hook gate kept the agent at work 8 times in a row")],
  });
});

test("an async hook's output reaches a later process", async () => {
  const world = makeWorld();
  const said = { hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: "Tests pass." } };
  world.inHome(OWN, hooksOn("PostToolUse", [command(`echo '${JSON.stringify(said)}'`, { async: true })]));
  const context = (await dispatch(world, payload("claude-code/PostToolUse-Bash"))).context;
  const hear = async () => context.push(...(await dispatch(world, shellEvent("ls"))).context);
  await expect.poll(hear, { timeout: 30_000 }).toBe(1);
  expect(context).toEqual(["Tests pass."]);
});

test("a dispatch that only reads configs loads no package beside its bundle", async () => {
  const world = makeWorld();
  const log = world.inHome("loaded.txt", "");
  const spy = world.inHome(
    "spy.cjs",
    `const { Session } = require("node:inspector"), fs = require("node:fs"), session = new Session();
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => fs.appendFileSync(${JSON.stringify(log)}, params.url + "\\n"));
    session.post("Debugger.enable");`,
  );
  const loadedFor = async (handler: object) => {
    world.inHome(OWN, {
      hooks: { PreToolUse: [{ matcher: "mcp__.*|^Edit$", hooks: [command("a")] }, { hooks: [handler] }] },
    });
    await world.barbless(["dispatch"], { stdin: shellEvent("ls -l"), env: { NODE_OPTIONS: `--require ${spy}` } });
    return [...new Set(readFileSync(log, "utf8").match(/(?<=node_modules\/)[^/]+/g))];
  };
  world.inHome(".claude/settings.json", running("exec /opt/barbless-client --agent claude"));
  world.inHome(".claude/skills/plain/SKILL.md", "---\nname: plain\ndescription: About hooks\n---\n");
  world.inHome(".codex/config.toml", 'model = "x"\n');
  expect(await loadedFor(command("b", { if: "Bash(git *)" }))).toEqual([]);
  world.inHome(".claude/skills/plain/SKILL.md", markdown("plain", "Stop", "c"));
  expect(await loadedFor(command("b", { if: "Bash(git *)" }))).toEqual([]);
});
