import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runProgram } from "../../src/system/child-process.js";
import { eventually, isAlive, pidIn } from "../support/processes.js";
import { makeWorld } from "../support/world.js";

describe.each([false, true])("with reopenable: %s", (reopenable) => {
  const defaults = { env: { PATH: process.env.PATH }, cwd: "/", timeoutMs: 100_000, maxOutputBytes: 1000, reopenable };
  const sh = (script: string, options = {}) =>
    runProgram({ ...defaults, program: "sh", args: ["-c", script], ...options });

  test("a program gets its input, variables and folder, and its output comes back", async () => {
    const cwd = makeWorld().project;
    const result = await sh('cat; echo "$A ${HOME-no home} $(pwd)" >&2; exit 7', {
      stdin: "é",
      cwd,
      env: { ...defaults.env, A: "a" },
    });
    expect(result).toEqual({ ending: "exited", exitCode: 7, stdout: "é", stderr: `a no home ${cwd}\n`, cut: false });
  });

  test("latin1 keeps every byte", async () => {
    const stdin = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    expect(Buffer.from((await sh("cat", { stdin, encoding: "latin1" })).stdout, "latin1")).toEqual(stdin);
  });

  test("it need not read a large input, and may close its pipes", async () => {
    const result = await sh("exec <&- >&- 2>&-; sleep 0.3; exit 2", { stdin: "x".repeat(2_000_000) });
    expect(result).toMatchObject({ ending: "exited", exitCode: 2 });
  });

  test("each of 100 at once gets the end of its input and its own output, and no descriptor is left", async () => {
    const open = () => readdirSync("/dev/fd").length;
    const atFirst = open();
    const inputs = Array.from({ length: 100 }, (_, index) => String(index));
    const results = await Promise.all(inputs.map((stdin) => sh("cat", { stdin })));
    expect(results.map(({ stdout }) => stdout)).toEqual(inputs);
    // A batch of spare pipes stays open.
    expect(open() - atFirst).toBeLessThan(70);
  });

  test("what it leaves running doesn't hold up the result, and lives on even if it writes", async () => {
    const cwd = makeWorld().project;
    const script =
      "(until [ -e go ]; do sleep 0.1; done; echo late; exec sh -c 'echo $$ > pid; exec sleep 300') & echo hi";
    expect(await sh(script, { cwd })).toMatchObject({ ending: "exited", stdout: "hi\n" });
    await sh("touch go", { cwd });
    expect(isAlive(await pidIn(join(cwd, "pid")))).toBe(true);
  });

  test("endGroup leaves nothing running", async () => {
    const { stdout } = await sh("sleep 300 & echo $!", { endGroup: true });
    await eventually(() => expect(isAlive(Number(stdout))).toBe(false));
  });

  test.each(["timeout", "aborted"])("when %s, the whole group dies although it ignores SIGTERM", async (ending) => {
    const cwd = makeWorld().project;
    const controller = new AbortController();
    const options = ending === "timeout" ? { timeoutMs: 3000 } : { signal: controller.signal };
    const running = sh("trap '' TERM; sleep 300 & echo $! > pid; wait", { cwd, ...options });
    const pid = await pidIn(join(cwd, "pid"));
    controller.abort();
    expect((await running).ending).toBe(ending);
    await eventually(() => expect(isAlive(pid)).toBe(false));
  });

  test("a program that stops itself times out, and one that kills its group doesn't reach us", async () => {
    expect((await sh("kill -STOP $$", { timeoutMs: 300 })).ending).toBe("timeout");
    expect(await sh("kill -KILL 0")).toMatchObject({ ending: "killed", signal: "SIGKILL" });
  });

  test("a program that ended in time has not timed out because this process was busy", async () => {
    const running = sh("echo hi", { timeoutMs: 100 });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);
    expect(await running).toMatchObject({ ending: "exited", stdout: "hi\n" });
  });

  test("output is cut at the cap, and a flood is ended", async () => {
    expect(await sh("head -c 1000 /dev/zero")).toMatchObject({ cut: false });
    const long = await sh("head -c 3000000 /dev/zero >&2; exit 2");
    expect(long).toMatchObject({ exitCode: 2, stderr: "\0".repeat(1000), cut: true });
    expect(await sh("yes")).toMatchObject({ ending: "flooded", stdout: "y\n".repeat(500), cut: true });
  });

  test("what can't start says why", async () => {
    const world = makeWorld();
    const why = async (options) => (await sh("", options)).why;
    expect(await why({ program: "no-such-program" })).toBe("the program no-such-program was not found");
    expect(await why({ program: world.inProject("plain", "true") })).toMatch(/plain is not executable/);
    expect(await why({ program: world.inProject("script", "#!/no/shell\n") })).toMatch(/interpreter/);
    expect(await why({ cwd: join(world.root, "gone") })).toMatch(/working directory .*gone does not exist/);
    expect(await why({ args: ["a\0b"] })).toMatch(/null bytes/);
    expect((await sh("true", { signal: AbortSignal.abort() })).ending).toBe("aborted");
  });
});
