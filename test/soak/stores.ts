// What Barbless keeps on disk, each with the step that writes it and the check that it still opens whole.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { buildGuest } from "../support/guests.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, shellEvent } from "../support/world.js";

const judge = async (world, env = {}) =>
  JSON.parse((await world.barbless(["dispatch", "--json"], { stdin: shellEvent("ls"), env })).stdout);
const userHook = (world, hook) => world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", [hook]));
const projectHook = (world, command) =>
  world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [{ type: "command", command }]));

/**
 * `folder` is under the home folder. `args` is the command that writes there; without it, a dispatch does. `prepare`
 * runs before each attempt, and returns the check for afterwards. That is told whether the write was cut off, and
 * whether the event was then repeated. `whenFull` is what the command prints on a full disk.
 */
export const STORES = {
  cache: {
    folder: ".cache/barbless",
    whenFull: '"decision":"deny"',
    env: (world) => ({ XDG_CACHE_HOME: join(world.home, ".cache") }),
    async prepare(world) {
      userHook(world, wasm(await typedGuest("guard", BODIES.deny)));
      return async () => expect(await judge(world, this.env(world))).toMatchObject({ decision: "deny", messages: [] });
    },
  },

  state: {
    folder: ".local/share/barbless",
    whenFull: /could not be saved.*ENOSPC/,
    async prepare(world) {
      const counter = await buildGuest(`import { defineHook, deny, state } from "barbless/guest";
        export default defineHook({
          preToolUse: () => deny(String(state.update("marks", (marks = "") => marks + "x".repeat(9000)).length / 9000)),
        });`);
      userHook(world, wasm(counter, { timeout: 60 }));
      expect((await judge(world)).reason).toBe("1");
      return async (wasCut) =>
        expect(await judge(world)).toMatchObject({ reason: wasCut && !wasCut.repeated ? "2" : "3", messages: [] });
    },
  },

  log: {
    folder: ".local/state/barbless/log",
    whenFull: '"decision":"deny"',
    async prepare(world) {
      const logged = async () => JSON.parse((await world.barbless(["log", "--json", "-n", "99"])).stdout).runs.length;
      // A record is longer than a block of the disk, so that a full disk cuts it short.
      const guard = await typedGuest("guard", BODIES.deny);
      const guards = Array.from({ length: 20 }, (_, n) =>
        wasm(guard, { name: `${n}`.padEnd(190, "."), config: { n } }),
      );
      world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", guards));
      await judge(world);
      return async (wasCut) => {
        await judge(world);
        expect(await logged()).toBe(guards.length * (wasCut && !wasCut.repeated ? 2 : 3));
      };
    },
  },

  "trust store": {
    folder: ".local/share/barbless",
    args: ["trust", "--yes"],
    whenFull: /can't be written.*ENOSPC/,
    async prepare(world) {
      projectHook(world, "echo first >&2; exit 2");
      await world.barbless(this.args);
      projectHook(world, "echo second >&2; exit 2");
      return async (wasCut) => {
        if (wasCut) {
          expect((await judge(world)).decision).toBe("pass");
          projectHook(world, "echo first >&2; exit 2");
          expect(await judge(world)).toMatchObject({ reason: "first", messages: [] });
          projectHook(world, "echo second >&2; exit 2");
          expect((await world.barbless(this.args)).exitCode).toBe(0);
        }
        expect(await judge(world)).toMatchObject({ reason: "second", messages: [] });
      };
    },
  },

  "agent's settings": {
    folder: ".claude",
    args: ["install", "claude"],
    whenFull: /can't be written.*ENOSPC/,
    async prepare(world) {
      const file = world.inHome(".claude/settings.json", { model: "opus" });
      const read = () => JSON.parse(readFileSync(file, "utf8"));
      return async (wasCut) => {
        if (wasCut) {
          expect(read()).toEqual({ model: "opus" });
          await world.barbless(this.args);
        }
        expect(read()).toMatchObject({ model: "opus", hooks: { PreToolUse: [{}] } });
      };
    },
  },
};
