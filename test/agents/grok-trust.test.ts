import { join } from "node:path";
import { expect, test } from "vitest";
import { nativeHooks } from "../../src/agents/setup/index.js";
import { locate } from "../../src/config/place.js";
import { trustedByAgents } from "../../src/trust/agents-trust.js";
import { needProgram } from "../support/programs.js";
import { makeWorld } from "../support/world.js";
import { arrange, TRUST_CASES } from "./grok-trust-cases.js";

const IN_REPOSITORIES = TRUST_CASES.filter(([, opened]) => opened !== "work/plain");

test.for(IN_REPOSITORIES)("the server and --import agree on trusting %s", ([, opened, file, isTrusted], context) => {
  needProgram(context, "git");
  const world = makeWorld();
  arrange(world, file);
  const place = locate({ cwd: join(world.root, opened), env: world.env });
  expect(nativeHooks("grok", place).includesProject).toBe(isTrusted);
  expect(trustedByAgents(place).projects.includes(place.project)).toBe(isTrusted);
});

test("outside a repository the deepest decision is imported, but the hooks are Barbless's to run", () => {
  const { root, project, env, inHome } = makeWorld();
  const place = locate({ cwd: project, env });
  const above = `[folders."${root}"]\ntrusted = true\n`;
  inHome(".grok/trusted_folders.toml", above);
  expect(trustedByAgents(place).projects).toEqual([root, project]);
  expect(nativeHooks("grok", place).includesProject).toBe(false);
  inHome(".grok/trusted_folders.toml", `${above}[folders."${project}"]\ntrusted = false`);
  expect(trustedByAgents(place).projects).toEqual([root]);
});
