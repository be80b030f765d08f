import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { buildGuest } from "../../support/guests.js";
import { hooksOn, makeWorld, payload } from "../../support/world.js";

/** A real hook that runs the prompt as a function of the SDK, so that one build serves every test. */
const PROBE = `
import * as guest from "barbless/guest";
import types from "wasi:http/types";
import outgoing from "wasi:http/outgoing-handler";
const sdk = { ...guest, types, outgoing, fetch, TextEncoder };
export default sdk.defineHook({
  async userPromptSubmit({ prompt }) {
    try {
      return sdk.deny("=" + JSON.stringify({ value: await (0, eval)(prompt)(sdk) }));
    } catch (error) {
      const { kind, code, message } = error.cause ?? error;
      return sdk.deny("=" + JSON.stringify({ error: { kind, code, message } }));
    }
  },
});`;

export const CANARY = "canary-5c1e";

export const probeModule = () => buildGuest(PROBE);

/** The event that makes the probe run `code(sdk, input)`. The function can't use the test's variables. */
export function probeEvent(code, input = null, overrides = {}) {
  const prompt = `(sdk) => (${code})(sdk, ${JSON.stringify(input)})`;
  return payload("claude-code/UserPromptSubmit", { prompt, ...overrides });
}

/** The outcome, with the `value` that the code returned or the `error` that it threw. */
export function readProbe(outcome) {
  const answer = /=(\{.*\})/s.exec(outcome.reason ?? "")?.[1];
  return { ...outcome, ...(answer && JSON.parse(answer)) };
}

/** Sets the probe up as the user's own hook. The result runs code in it. */
export async function makeProbe(grants = {}, { world = makeWorld(), handler = {} } = {}) {
  const module = await probeModule();
  const config = hooksOn("UserPromptSubmit", [{ type: "wasm", module, grants, timeout: 60, ...handler }]);
  const engine = await world.engine({ config });
  return async (code, input = null, overrides = {}) =>
    readProbe(await engine.dispatch(probeEvent(code, input, { cwd: world.project, ...overrides })));
}

/** The guest got an error of this kind, and although it swallowed that, the user was told. */
export function expectStopped({ error, messages, runs }, kind, words) {
  expect(error, JSON.stringify(runs)).toMatchObject({ kind });
  expect(messages.join("\n")).toContain(words);
}

/** Makes a folder a repository on `main`, and returns a way to run git in it. */
export function makeRepository(folder) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: folder, stdio: "pipe" }).toString();
  git("init", "--initial-branch=main");
  return git;
}
