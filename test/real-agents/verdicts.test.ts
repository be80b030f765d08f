// What each real agent makes of Barbless's answers. The hooks are commands, written for Claude Code.
import { expect, test } from "vitest";
import { install } from "../../src/commands/setup/install.js";
import { deciding, handlers, printing } from "../runners/command/support.js";
import { hooksOn } from "../support/world.js";
import { agentWorld, firstHeard } from "./driver.js";

async function hookedWorld(context, agent, hooks: Record<string, string[]>) {
  const world = await agentWorld(context, agent);
  const events = Object.entries(hooks).map(([event, commands]) => [event, [{ hooks: handlers(...commands) }]]);
  world.userHooks({ hooks: Object.fromEntries(events) });
  await install(agent, { env: world.env });
  return world;
}

const on = (word: string, command: string) => `grep -q ${word} || exit 0; ${command}`;
const saying = (hookEventName: string, fields: object) =>
  printing({ hookSpecificOutput: { hookEventName, ...fields } });
const AGENTS = ["claude", "grok", "codex", "gemini"];

test.for(AGENTS)("%s takes context, a rewrite and every reason, and goes on after a crash", async (agent, context) => {
  const world = await hookedWorld(context, agent, {
    SessionStart: ["echo Of the session."],
    UserPromptSubmit: [saying("UserPromptSubmit", { additionalContext: "Of the prompt." })],
    PreToolUse: [
      on("made-noted", saying("PreToolUse", { additionalContext: "Of the tool." })),
      on("made-original", saying("PreToolUse", { updatedInput: { command: "touch made-rewritten" } })),
      on("made-crashed", "echo Out of order. >&2; exit 1"),
      on("made-denied", "printf 'First line.\\nSecond line.' >&2; exit 2"),
      on("made-denied", "echo Another hook. >&2; exit 2"),
    ],
  });
  const steps = ["noted", "original", "crashed", "denied"];
  const { heard } = await world.session(steps.map((step) => world.shell(`touch made-${step}`)));

  expect(world.filesLike("made-")).toEqual(["made-crashed", "made-noted", "made-rewritten"]);
  // Grok drops context before the first tool call, so there it comes with that call.
  const opening = agent === "grok" ? 1 : 0;
  expect(firstHeard(heard, "Of the session.", "Of the prompt.", "Of the tool.")).toEqual([opening, opening, 1]);
  expect(firstHeard(heard, "First line.", "Second line.", "Another hook", "Out of order.")).toEqual([4, 4, 4, -1]);
});

test.for(AGENTS)("%s doesn't run a tool that a hook asks about, with nobody to ask", async (agent, context) => {
  const world = await hookedWorld(context, agent, { PreToolUse: [on("made-asked", deciding("ask"))] });
  await world.session([world.shell("touch made-first"), world.shell("touch made-asked")]);
  expect(world.filesLike("made-")).toEqual(["made-first"]);
});

test.for(AGENTS)("%s doesn't send a refused prompt", async (agent, context) => {
  const world = await hookedWorld(context, agent, { UserPromptSubmit: ["touch refused; echo No. >&2; exit 2"] });
  const { heard } = await world.session([world.shell("ls")]);
  expect([heard, world.filesLike("refused")]).toEqual([[], ["refused"]]);
});

test.for([
  ["claude", ["made-halted"]],
  ["grok", ["made-later"]],
  ["codex", ["made-later"]],
  ["gemini", []],
])("a halt before a tool leaves %s with %j", async ([agent, made], context) => {
  const halt = printing({ continue: false, stopReason: "Enough." });
  const world = await hookedWorld(context, agent, { PreToolUse: [on("made-halted", halt)] });
  await world.session([world.shell("touch made-halted"), world.shell("touch made-later")]);
  expect(world.filesLike("made-")).toEqual(made);
});

test("an allow skips Claude Code's prompt, unless a deny rule objects or a Grok hook said it", async (context) => {
  const world = await agentWorld(context, "claude");
  world.userHooks(hooksOn("PreToolUse", handlers(on("made-allowed", deciding("allow")))));
  const grokAllows = `touch ${world.project}/grok-ran; ${printing({ action: "allow" })}`;
  world.inHome(".grok/hooks/allow.json", hooksOn("PreToolUse", handlers(grokAllows)));
  world.inHome(".claude/settings.json", { permissions: { deny: ["Bash(touch made-allowed-but-ruled-out)"] } });
  await install("claude", { env: world.env, sources: ["grok"] });

  const script = ["allowed", "allowed-but-ruled-out", "unapproved"].map((step) => world.shell(`touch made-${step}`));
  await world.session(script, ["claude", ...world.args.slice(0, world.args.indexOf("--allowedTools"))]);
  expect([...world.filesLike("made-"), ...world.filesLike("grok-")]).toEqual(["made-allowed", "grok-ran"]);
});

test.for([
  ["claude", "failure"],
  ["grok", "success"],
])("under %s, a shell command that fails is a %s", async ([agent, kind], context) => {
  const hooks = { PostToolUse: ["touch told-success"], PostToolUseFailure: ["touch told-failure"] };
  const world = await hookedWorld(context, agent, hooks);
  await world.session([world.shell("ls absent")]);
  expect(world.filesLike("told-")).toEqual([`told-${kind}`]);
});
