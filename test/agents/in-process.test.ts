import { expect, test } from "vitest";
import { consult } from "../../src/agents/in-process/exchange.js";

const EVENT = { hook_event_name: "PreToolUse", session_id: "s", cwd: "/" };
const FAILED = [expect.stringContaining("Barbless failed")];

test.for([
  ["no opinion", { stdout: "" }, []],
  ["an answer that is cut short", { stdout: '{"decision":"blo' }, FAILED],
  ["an answer after other text", { stdout: 'preloaded\n{"decision":"block"}' }, FAILED],
  ["a client that fails", { exitCode: 1 }, FAILED],
  ["a client that bash can not read", { exitCode: 2 }, FAILED],
])("a plugin goes on after %s, and tells of each failure", async ([, reply, expected]) => {
  const told = [];
  const send = async () => ({ exitCode: 0, stdout: "", stderr: "", ...reply });
  expect(await consult(send, "pi", EVENT, (message) => told.push(message))).toEqual({});
  expect(told).toEqual(expected);
});

test("exit 2 with a reason denies", async () => {
  const send = async () => ({ exitCode: 2, stdout: "", stderr: "No.\n" });
  expect(await consult(send, "pi", EVENT, () => {})).toEqual({ denied: "No." });
});
