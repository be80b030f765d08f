import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually, isAlive, pidIn } from "../support/processes.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

test.for(["SIGKILL", "SIGTERM"])(
  "after %s a running hook is ended, and what a finished one left is not",
  async (signal) => {
    const world = makeWorld();
    const commands = [
      "sleep 100 >/dev/null 2>&1 & echo $! > left",
      "trap '' TERM; sleep 100 & echo $! > child; sleep 1; echo $PPID > barbless; wait",
    ];
    const hooks = commands.map((command) => ({ type: "command", command }));
    world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", hooks));
    const dispatched = world.barbless(["dispatch"], { stdin: shellEvent("ls") });
    const [left, child, barbless] = await Promise.all(
      ["left", "child", "barbless"].map((name) => pidIn(join(world.project, name))),
    );
    process.kill(barbless, signal);
    await dispatched;
    await eventually(() => expect(isAlive(child)).toBe(false));
    expect(isAlive(left)).toBe(true);
  },
);
