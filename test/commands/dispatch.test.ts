import { describe, expect, test } from "vitest";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, repoFile, shellEvent } from "../support/world.js";

function userWith(...handlers: object[]) {
  const world = makeWorld();
  world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", handlers));
  return { world, dispatch: (stdin: unknown, ...flags: string[]) => world.barbless(["dispatch", ...flags], { stdin }) };
}

const blocks = ({ exitCode, stdout }) => exitCode === 2 || /"(deny|block)"/.test(stdout);

test("the example guard judges both agents' events beside a loop and a memory bomb", async () => {
  const builder = makeWorld();
  const guard = `${builder.home}/guard.wasm`;
  expect((await builder.barbless(["build", repoFile("examples/guard.ts"), "-o", guard])).exitCode).toBe(0);
  const { dispatch } = userWith(
    wasm(await typedGuest("loop", BODIES.loop), { timeout: 60 }),
    wasm(await typedGuest("bomb", BODIES.memoryBomb)),
    wasm(guard),
  );
  for (const agent of ["claude", "grok"]) {
    const denied = await dispatch(shellEvent("rm -rf build", agent));
    expect(blocks(denied)).toBe(true);
    expect(denied.stdout + denied.stderr).toContain("Use the trash instead.");
    const passed = await dispatch(shellEvent("ls", agent));
    expect(blocks(passed)).toBe(false);
    expect(passed.stdout + passed.stderr).toMatch(/the hook loop.* hit a limit.*the hook bomb.* hit a limit/s);
  }
});

test("--json prints the outcome, and exits 0 on a deny", async () => {
  const { dispatch } = userWith(wasm(await typedGuest("guard", BODIES.deny)));
  const { exitCode, stdout } = await dispatch(shellEvent("ls"), "--json");
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ decision: "deny", reason: "denied", runs: [{ status: "ok" }] });
});

test("an event with a byte-order mark and CRLF reads as the clean one", async () => {
  const { dispatch } = userWith(wasm(await typedGuest("guard", BODIES.deny)));
  const saved = `\uFEFF${JSON.stringify(shellEvent("ls"), null, 2).replaceAll("\n", "\r\n")}\r\n`;
  expect(await dispatch(saved)).toEqual(await dispatch(shellEvent("ls")));
});

describe.for([
  ["is empty", "", /empty/],
  ["is not JSON", "PreToolUse: ls", /JSON/],
  ["is too large", JSON.stringify(shellEvent("x".repeat(17 * 2 ** 20))), /16 MiB/],
])("an event that %s", ([, stdin, cause]) => {
  test("gets one message, and blocks nothing", async () => {
    const { dispatch } = userWith(
      wasm(await typedGuest("one", BODIES.deny)),
      wasm(await typedGuest("two", BODIES.deny)),
    );
    expect(JSON.parse((await dispatch(stdin, "--json")).stdout).messages).toEqual([expect.stringMatching(cause)]);
    const reply = await dispatch(stdin);
    expect(blocks(reply)).toBe(false);
    expect(reply.stdout + reply.stderr).toMatch(cause);
  });

  test("is blocked for a hook that asks for that", async () => {
    const { dispatch } = userWith(wasm(await typedGuest("strict", BODIES.pass), { onFailure: "block" }));
    expect(blocks(await dispatch(stdin))).toBe(true);
  });
});

test("a broken config is named, and the other configs' hooks still run", async () => {
  const { world, dispatch } = userWith(wasm(await typedGuest("guard", BODIES.deny)));
  const broken = world.inHome(".claude/settings.json", '{ "hooks": { ');
  const outcome = JSON.parse((await dispatch(shellEvent("ls"), "--json")).stdout);
  expect(outcome).toMatchObject({ decision: "deny", messages: [expect.stringContaining(broken)] });
});

test.for([["--config", "missing.json"], ["--sources", "nobody"], ["--agent", "nobody"], ["--no-such-flag"]])(
  "%s is reported, and doesn't block",
  async (flags) => {
    const reply = await userWith().dispatch(shellEvent("ls"), ...flags);
    expect(blocks(reply)).toBe(false);
    expect(reply.stdout + reply.stderr).toContain(flags.at(-1));
  },
);
