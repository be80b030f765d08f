import { expect, test } from "vitest";
import { eventually } from "../../support/processes.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../../support/world.js";
import { handlers, printing } from "./support.js";

const EDITED = payload("claude-code/PostToolUse-Edit");
const WAIT = 'until [ -e go ] || [ ! -e "$HOME" ]; do sleep 0.05; done';
const LATE = printing({
  systemMessage: "Tests ran.",
  hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: "2 fail." },
});

function withAsyncHook(command: string) {
  const world = makeWorld();
  world.inHome(".claude/settings.json", hooksOn("PostToolUse", handlers({ command, async: true })));
  return world;
}

/** The first outcome of the session that brings anything. */
const lateOutcome = (dispatch) =>
  eventually(async () => {
    const outcome = await dispatch(shellEvent("ls"));
    expect([...outcome.context, ...outcome.messages]).not.toEqual([]);
    return outcome;
  });

test.each(["an engine", "a one-shot dispatch"])(
  "%s doesn't wait, and the output comes once, to its session",
  async (host) => {
    const world = withAsyncHook(`grep -q notes.txt || exit 1; ${WAIT}; ${LATE}`);
    const dispatch =
      host === "an engine"
        ? (await world.engine()).dispatch
        : async (stdin) => JSON.parse((await world.barbless(["dispatch", "--json"], { stdin })).stdout);

    expect(await dispatch(EDITED)).toMatchObject({ decision: "pass", context: [], runs: [{ status: "ok" }] });
    world.inProject("go", "");
    const late = await lateOutcome(async (event) => {
      expect((await dispatch({ ...event, session_id: "another" })).context).toEqual([]);
      return dispatch(event);
    });
    expect(late).toMatchObject({ context: ["2 fail."], messages: ["Tests ran."] });
    expect((await dispatch(shellEvent("ls"))).context).toEqual([]);
  },
);

test.each([
  ["echo Lint failed. >&2; exit 2", { context: ["Lint failed."] }],
  ["no-such-program", { messages: [expect.stringMatching(/async hook .*broken/)] }],
])("%s decides nothing, but is heard of", async (command, expected) => {
  const { dispatch } = await withAsyncHook(command).engine();
  expect((await dispatch(EDITED)).decision).toBe("pass");
  expect(await lateOutcome(dispatch)).toMatchObject({ decision: "pass", ...expected });
});
