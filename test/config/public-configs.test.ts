import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { findMistakes } from "../../src/commands/inspection/find-mistakes.js";
import { takeInventory } from "../../src/commands/inspection/inventory.js";
import { makeWorld } from "../support/world.js";
import { FILES, load, running } from "./support.js";

async function expectWhole(text: string) {
  const declared = Object.entries<{ matcher?: string; hooks: { command: string }[] }[]>(JSON.parse(text).hooks).flatMap(
    ([event, groups]) => groups.flatMap(({ matcher, hooks }) => hooks.map(({ command }) => [event, matcher, command])),
  );
  const world = makeWorld();
  world.inProject(FILES.claude, text);
  const { hooks, problems } = await load(world);
  expect(problems).toEqual([]);
  expect(hooks.map(({ event, matcher, handler }) => [event, matcher, "command" in handler && handler.command])).toEqual(
    declared,
  );
  const findings = findMistakes(await takeInventory({ cwd: world.project, env: world.env }));
  expect(findings.filter(({ line }) => line === undefined)).toEqual([]);
}

test("a config loads with all its handlers", () => expectWhole(JSON.stringify(running("./guard.sh"))));

// A folder of configs from public repositories. They are loaded and checked, and never run.
const folder = process.env.BARBLESS_PUBLIC_CONFIGS;
if (folder) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json"));
  test("there are public configs", () => expect(names.length).toBeGreaterThan(0));
  test.for(names)("%s loads with all its handlers", (name) =>
    expectWhole(readFileSync(join(resolve(folder), name), "utf8")),
  );
}
