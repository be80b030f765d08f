import { expect } from "vitest";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn } from "../support/world.js";
import type { StrangeProject } from "./projects.js";

export const guard = await typedGuest("guard", BODIES.deny);

/** Dispatches until the project's hooks are built: they get only so long on each event. */
export async function whenBuilt(world: StrangeProject, event: object) {
  const engine = await world.engine();
  for (;;) {
    const outcome = await engine.dispatch(event);
    if (!outcome.runs.some(({ detail }) => detail?.includes("was used up"))) return outcome;
  }
}

/** Runs a project beside the user's guard, checks the guard and every canary, and gives the project's runs. */
export async function besideGuard(world: StrangeProject) {
  world.userConfig(hooksOn("PreToolUse", [wasm(guard)]));
  const outcome = await whenBuilt(world, world.shell("rm -rf /"));
  expect(outcome.runs[0]).toMatchObject({ hook: "guard.wasm", status: "ok", decision: "deny" });
  expect([outcome.decision, outcome.updatedInput, outcome.context]).toEqual(["deny", undefined, []]);
  world.expectUnharmed(outcome);
  return { outcome, runs: outcome.runs.slice(1) };
}
