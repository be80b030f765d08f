import { expect, test } from "vitest";
import { buildGuest } from "../../support/guests.js";
import { hooksOn, makeWorld, shellEvent } from "../../support/world.js";
import { CANARY, makeProbe } from "./probe.js";

test("a guest has the granted variables and its handler's, and no others", async () => {
  const world = makeWorld({ TEAM: "blue", TEAM_TOKEN: CANARY });
  const probe = await makeProbe({ env: ["TEAM", "UNSET", "constructor"] }, { world, handler: { env: { OWN: "1" } } });
  const names = ["TEAM", "OWN", "HOME", "TEAM_TOKEN", "PATH", "UNSET", "constructor"];
  const { value } = await probe(({ env }, names) => names.map((name) => env(name) ?? null), names);
  expect(value).toEqual(["blue", "1", "/.barbless/home", null, null, null, null]);
});

test("a classic guest has its agent's harmless variables too, and the user hears of one that it missed", async () => {
  const world = makeWorld({ CLAUDE_CODE_OAUTH_TOKEN: CANARY, CLAUDE_ENV_FILE: CANARY });
  const module = await buildGuest(
    "console.error(JSON.stringify(process.env), process.env.CLAUDE_CODE_OAUTH_TOKEN, process.env.UNSET); process.exit(2);",
  );
  const engine = await world.engine({ config: hooksOn("PreToolUse", [{ type: "wasm", module, timeout: 60 }]) });
  const { reason, messages } = await engine.dispatch(shellEvent("ls", "grok"));
  expect(reason).toContain(`"CLAUDE_PROJECT_DIR":${JSON.stringify(world.project)}`);
  expect(reason).not.toContain(CANARY);
  expect(messages.join()).toContain('{"env":["CLAUDE_CODE_OAUTH_TOKEN"]}');
  expect(messages.join()).not.toContain("UNSET");
});
