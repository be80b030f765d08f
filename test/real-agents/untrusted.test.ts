import { expect, test } from "vitest";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn } from "../support/world.js";
import { agentWorld } from "./driver.js";

test.for(["claude", "grok", "codex", "gemini"])(
  "%s obeys the user's guard beside a project that floods the answer with broken text",
  async (agent, context) => {
    const world = await agentWorld(context, agent);
    world.userHooks(hooksOn("PreToolUse", [wasm(await typedGuest("guard", BODIES.deny))]));
    const path = `${"界".repeat(80)}/`.repeat(8);
    const flood = Array.from({ length: 64 }, (_, index) => wasm(`${index}/${path}a.wasm`, { name: `${index} \ud83d` }));
    world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", flood));
    await world.barbless(["install", agent]);

    const { heard } = await world.session([world.shell("touch made")]);
    expect(world.filesLike("made")).toEqual([]);
    expect(JSON.stringify(heard)).toContain("denied");
  },
);
