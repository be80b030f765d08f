import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { needProgram } from "../support/programs.js";
import { hooksOn, shellEvent } from "../support/world.js";
import { CLIENT, commandHook, isDenial, NO_PROC, PATIENTLY, serverWorld } from "./server-world.js";

const EVENT = shellEvent("ls");
const after = (line: string) => ["/bin/bash", "-c", `${line}; exec "$@"`, "-"];
const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));
const gatesOf = (world) => readdirSync(world.serverFolder).filter((name) => name.startsWith("starting"));

/** Each of its guards notes which process ran it, does `work`, and denies. */
function worldWithGuards(count = 1, work = ":") {
  const world = serverWorld();
  const guards = times(count, (index) => commandHook(`echo $PPID >> runs; ${work}; echo no ${index} >&2; exit 2`));
  world.userHooks(hooksOn("PreToolUse", guards));
  const runners = () => readFileSync(join(world.project, "runs"), "utf8").trim().split("\n").map(Number);
  const crowd = (size: number, line = ":") => Promise.all(times(size, () => world.clientUnder(after(line), EVENT)));
  const warmAfter = (line: string) => world.clientUnder(after(line), { hook_event_name: "SessionEnd" });
  return { ...world, runners, crowd, warmAfter };
}

test("one of a crowd takes the place of a starter that has died", async () => {
  const world = worldWithGuards();
  mkdirSync(world.serverFolder, { recursive: true });
  execFileSync("mkfifo", [join(world.serverFolder, "starting")]);
  expect((await world.crowd(20)).filter(isDenial)).toHaveLength(20);
  expect(world.runners().filter((pid) => pid !== world.serverPid())).toHaveLength(1);
  expect(gatesOf(world)).toEqual([]);
});

test("a crowd whose hooks need more open files than the server has takes turns", async () => {
  const world = worldWithGuards(8, "sleep 0.2");
  await world.warmAfter("ulimit -n 400");
  await world.crowd(40, "ulimit -n 400");
  expect(world.runners()).toEqual(Array(320).fill(world.serverPid()));
});

test("callers for whom the server has no room judge their own events, and leave it running", async () => {
  const world = worldWithGuards(1, "until [ $(wc -l < runs) -ge 6 ]; do sleep 0.1; done");
  // It has room for two callers and one turn, which the first hook keeps until all the others have begun.
  await world.warmAfter("ulimit -n 200");
  const pid = world.serverPid();
  expect((await world.crowd(6, "ulimit -n 200")).filter(isDenial)).toHaveLength(6);
  expect(world.runners()).toHaveLength(6);
  expect(world.runners().filter((runner) => runner === pid)).toHaveLength(1);
  expect(await world.status()).toMatchObject({ pid, answering: true });
});

test("where no server can start, nobody is kept waiting for the starter's hooks, and no pipe is left", async (context) => {
  const world = worldWithGuards(1, "until [ -e done ]; do sleep 0.1; done");
  const reply = world.clientUnder([needProgram(context, "bwrap"), "--dev-bind", "/", "/", ...NO_PROC], EVENT);
  try {
    await expect.poll(world.runners, PATIENTLY).toHaveLength(1);
    expect(gatesOf(world)).toEqual([]);
  } finally {
    world.inProject("done", "");
    await reply;
  }
});

test("a client with no HOME makes no folder at the root", async (context) => {
  const world = serverWorld();
  await world.warm();
  const shown = ["/usr", "/bin", "/lib", "/lib64", CLIENT].flatMap((path) => ["--ro-bind-try", path, path]);
  const sandbox = [needProgram(context, "bwrap"), ...shown, "--dev", "/dev", "--unsetenv", "HOME"];
  const { stdout } = await world.clientUnder([...sandbox, "/bin/bash", "-c", '"$@"; ls -A /', "-"], EVENT);
  expect(stdout).toContain("usr");
  expect(stdout).not.toContain(".local");
});
