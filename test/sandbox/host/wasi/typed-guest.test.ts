import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { buildGuest } from "../../../support/guests.js";
import { hooksOn, makeWorld, shellEvent } from "../../../support/world.js";

const GUEST = `
import { defineHook, deny, files } from "barbless/guest";
import environment from "wasi:cli/environment";
import clock from "wasi:clocks/wall-clock";
import random from "wasi:random/random";

export default defineHook({
  preToolUse({ tool }) {
    let text;
    try {
      text = files.read(tool.command);
    } catch {}
    return deny(JSON.stringify({
      text,
      args: environment.getArguments().slice(1),
      env: Object.fromEntries(environment.getEnvironment()),
      cwd: environment.initialCwd(),
      seconds: Number(clock.now().seconds),
      random: Array.from(random.getRandomBytes(16n)).join(),
    }));
  },
});`;

async function start(world, options = {}) {
  const config = hooksOn("PreToolUse", [{ type: "wasm", module: await buildGuest(GUEST), timeout: 60, ...options }]);
  const engine = await world.engine({ config });
  return async (path: string, cwd = world.project) => {
    const { reason, messages } = await engine.dispatch(shellEvent(path, "claude", { cwd }));
    expect(reason, messages.join()).toBeDefined();
    return { ...JSON.parse(reason), messages };
  };
}

test("a typed guest has its arguments, granted variables, the event's folder, the time and fresh randomness", async () => {
  const world = makeWorld({ GRANTED: "süß", WITHHELD: "CANARY" });
  const ask = await start(world, { args: ["größe"], grants: { env: ["GRANTED"] } });
  const before = Math.floor(Date.now() / 1000);
  const [first, second] = [await ask("a"), await ask("a", `${world.project}/src`)];
  expect(first).toMatchObject({
    args: ["größe"],
    env: { GRANTED: "süß", HOME: "/.barbless/home" },
    cwd: world.project,
  });
  expect(first.env.WITHHELD).toBeUndefined();
  expect(first.seconds).toBeGreaterThanOrEqual(before);
  expect(first.seconds).toBeLessThanOrEqual(Date.now() / 1000);
  expect(second.cwd).toBe(`${world.project}/src`);
  expect(second.random).not.toBe(first.random);
});

test("a typed guest is under the same file rules, call after call", async () => {
  const world = makeWorld();
  const [plain, secret] = [world.inProject("a.txt", "alpha"), world.inProject(".env", "CANARY")];
  // WASI has no time before 1970.
  utimesSync(plain, new Date(-1000), new Date(-1000));
  const ask = await start(world, { grants: { read: ["**"] } });
  expect(await ask(plain)).toMatchObject({ text: "alpha", messages: [] });
  const refused = await ask(secret);
  expect([refused.text, refused.messages]).toEqual([undefined, [expect.stringContaining('{"read":[".env"]}')]]);
  world.inProject("a.txt", "beta");
  expect((await ask(plain)).text).toBe("beta");
});
