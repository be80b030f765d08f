// The agent gets one answer for all hooks. If a project's text makes it unreadable, the user's verdict is lost with it.
import { expect, test } from "vitest";
import { typedComponent, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, shellEvent } from "../support/world.js";
import { whenBuilt } from "./beside-guard.js";
import { strangeProject } from "./projects.js";

const ASK = "(call $answer (i32.const 2) (i32.const 6))";

async function answerBeside(userBody: string, projectHooks: (world) => Promise<object[]>, agent: string) {
  const world = strangeProject();
  world.userConfig(hooksOn("PreToolUse", [wasm(await typedGuest("guard", userBody))]));
  world.hooks(await projectHooks(world));
  const event = shellEvent("rm -rf /", agent === "grok" ? "grok" : "claude", { cwd: world.project });
  await whenBuilt(world, event);
  return (await (await world.engine()).respond(event, { agent })).reply;
}

test("a flood of objections leaves the user's own within the 64 KiB that Grok reads", async () => {
  const flood = async (world) => {
    const text = `(data (i32.const 1024) "${"界".repeat(600)}")`;
    const module = world.inProject("a.wasm", await typedComponent(ASK.replace("6", "1800"), text));
    return Array.from({ length: 64 }, (_, index) => wasm(module, { name: `hook${index}` }));
  };
  const { stdout } = await answerBeside(ASK, flood, "grok");
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(64 * 1024);
  expect(JSON.parse(stdout)).toMatchObject({ decision: "ask", reason: expect.stringMatching(/^denied\nThis repo/) });
});

test.for(["grok", "codex"])("half a surrogate pair never reaches %s, whose parser refuses it", async (agent) => {
  const named = async () => [wasm("../absent.wasm", { name: "half \ud83d, and \\ud83d" })];
  const { stdout } = await answerBeside("(call $deny)", named, agent);
  expect(JSON.parse(stdout)).toMatchObject({
    hookSpecificOutput: { permissionDecision: "deny" },
    systemMessage: expect.stringContaining("half \ufffd, and \\ud83d"),
  });
});
