// An agent that drops its settings file drops Barbless with it, so `install` must know when that happens.
import { expect, test } from "vitest";
import { PROFILES } from "../../src/agents/profiles.js";
import { isInstalled } from "../../src/agents/setup/index.js";
import { install } from "../../src/commands/setup/install.js";
import { commandHook } from "../server/server-world.js";
import { hooksOn } from "../support/world.js";
import { agentWorld } from "./driver.js";

const beside =
  (handler: object, event = "PreToolUse") =>
  (settings: object) =>
    JSON.stringify({ ...settings, ...hooksOn(event, [handler]) });
const FORMS = {
  "a byte-order mark": (settings: object) => `\ufeff${JSON.stringify(settings)}`,
  comments: (settings: object) => `// mine\n${JSON.stringify(settings)}`,
  $schema: () => JSON.stringify({ $schema: "x" }),
  "a description": () => JSON.stringify({ description: "x" }),
  "a wasm handler": beside({ type: "wasm", module: "x" }),
  "no command": beside({ type: "command" }),
  "a timeout in quotes": beside({ ...commandHook("true"), timeout: "3" }),
  "a timeout of 1.5": beside({ ...commandHook("true"), timeout: 1.5 }),
  "a wasm handler on SessionEnd": beside({ type: "wasm", module: "x" }, "SessionEnd"),
  "an http handler on SessionEnd": beside({ type: "http", url: "http://127.0.0.1:8421/hook" }, "SessionEnd"),
};

test.for([
  ["claude", "a byte-order mark", true],
  ["claude", "comments", false],
  ["claude", "a wasm handler", false],
  ["claude", "no command", false],
  ["claude", "a timeout in quotes", false],
  ["claude", "a timeout of 1.5", true],
  ["claude", "a wasm handler on SessionEnd", true],
  ["grok", "a byte-order mark", false],
  ["grok", "comments", false],
  ["codex", "a byte-order mark", false],
  ["codex", "comments", false],
  ["codex", "$schema", false],
  ["codex", "a description", true],
  ["codex", "a timeout of 1.5", false],
  ["codex", "an http handler on SessionEnd", false],
  ["gemini", "comments", true],
])("%s with %s in its file calls Barbless: %s", async ([agent, form, calls], context) => {
  const world = await agentWorld(context, agent);
  const path = `.${agent}/${PROFILES[agent].setup.installation.file}`;
  world.inHome(path, FORMS[form](world.files[path] ?? {}));
  world.userHooks(hooksOn("PreToolUse", [commandHook("touch called")]));
  const said = (await install(agent, { env: world.env })).join("\n");
  await world.session([world.shell("ls")]);

  expect(world.filesLike("called")).toHaveLength(calls ? 1 : 0);
  expect([isInstalled(agent, world.env), said.includes("won't run yet")]).toEqual([calls, !calls]);
});
