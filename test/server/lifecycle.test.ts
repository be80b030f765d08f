import { spawn } from "node:child_process";
import {
  appendFileSync,
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findResident, isAlive } from "../../src/server/resident.js";
import { isAlive as isRunning } from "../support/processes.js";
import { hooksOn, shellEvent, writeFile } from "../support/world.js";
import { CLIENT, commandHook, copyOfPackage, guardedWorld, isDenial, PATIENTLY, serverWorld } from "./server-world.js";

const EVENT = shellEvent("ls");
const pipeFolders = (world) => readdirSync(world.serverFolder).filter((name) => name.startsWith("pipes-"));
const hasLeft = (pipes: string) => expect.poll(() => isAlive(pipes), PATIENTLY).toBe(false);
const pipesOf = (world) => findResident(join(world.serverFolder, "current")).pipes;

/** Its hook hangs the first time, with its process id in the file `started`, and denies after that. */
async function worldWithSlowHook() {
  const world = serverWorld();
  const hook = "[ -e started ] && { echo no >&2; exit 2; }; echo $$ > started; exec sleep 20";
  world.userHooks(hooksOn("PreToolUse", [commandHook(hook)]));
  await world.warm();
  const file = join(world.project, "started");
  const hookPid = () => (existsSync(file) ? Number(readFileSync(file, "utf8")) : 0);
  const hookStarted = () => expect.poll(hookPid, PATIENTLY).toBeGreaterThan(0);
  return { ...world, hookPid, hookStarted };
}

test("ten callers that race all get their verdict, and leave one server", async () => {
  const world = await guardedWorld();
  const replies = await Promise.all(Array.from({ length: 10 }, () => world.client(EVENT)));
  expect(replies.map(isDenial)).toEqual(Array(10).fill(true));
  await expect.poll(world.status, PATIENTLY).toMatchObject({ answering: true });
  expect(pipeFolders(world)).toHaveLength(1);
});

test("of several serve commands at once, one serves", async () => {
  const world = serverWorld();
  const ended = [];
  const commands = [1, 2, 3].map(() => world.barbless(["serve"]).then((result) => ended.push(result)));
  await expect.poll(() => ended.length, PATIENTLY).toBe(2);
  const pid = world.serverPid();
  expect(ended.map(({ stdout }) => stdout)).toEqual(Array(2).fill(`A server already runs as process ${pid}.\n`));
  expect((await world.barbless(["status"])).stdout).toContain(`running as process ${pid}`);

  expect((await world.barbless(["stop"])).stdout).toContain(`Stopped the server, process ${pid}`);
  await Promise.all(commands);
  expect(ended[2]).toMatchObject({ exitCode: 0, stdout: `Serving as process ${pid}.\n` });
  expect(JSON.parse((await world.barbless(["status", "--json"])).stdout)).toEqual({ running: false });
  expect(pipeFolders(world)).toEqual([]);
});

test("after kill -9 the guard holds, and a new server clears the remains", async () => {
  const world = await guardedWorld();
  await world.warm();
  const killed = world.serverPid();
  process.kill(killed, "SIGKILL");
  await hasLeft(dirname(world.serverCard));

  expect(isDenial(await world.client(EVENT))).toBe(true);
  await expect.poll(world.status, PATIENTLY).toMatchObject({ answering: true });
  expect(world.serverPid()).not.toBe(killed);
  expect(pipeFolders(world)).toHaveLength(1);
});

test("a killed server takes its hooks with it, and their call is judged all the same", async () => {
  const world = await worldWithSlowHook();
  const pipes = pipesOf(world);
  const reply = world.client(EVENT);
  await world.hookStarted();
  process.kill(world.serverPid(), "SIGKILL");
  await expect.poll(() => isRunning(world.hookPid()), PATIENTLY).toBe(false);
  expect(isDenial(await reply)).toBe(true);
  await hasLeft(pipes);
  await expect.poll(world.status, PATIENTLY).toMatchObject({ answering: true });
});

test.for([
  ["before", 0],
  ["before", 500_000],
  ["during", 0],
  ["during", 2_000_000],
])("a server that is suspended %s a call of %i bytes is woken, and runs the hook once", async ([when, size]) => {
  const world = serverWorld();
  const suspend = when === "during" ? "kill -STOP $PPID;" : "";
  world.userHooks(hooksOn("PreToolUse", [commandHook(`echo $PPID >> runs; ${suspend} echo no >&2; exit 2`)]));
  await world.warm();
  const pid = world.serverPid();
  if (when === "before") process.kill(pid, "SIGSTOP");
  expect(isDenial(await world.client(shellEvent("x".repeat(size))))).toBe(true);
  expect(readFileSync(join(world.project, "runs"), "utf8")).toBe(`${pid}\n`);
});

test("a server that stays silent though woken is replaced", async () => {
  const world = await guardedWorld();
  const { folder, client: program } = copyOfPackage(world.root);
  writeFile(program, readFileSync(program, "utf8").replace("bl_silent < 30", "bl_silent < 2"));
  appendFileSync(join(folder, "dist/server.js"), `\nprocess.on("SIGUSR2", () => { for (;;); });`);
  await world.warm({ program });
  const pipes = pipesOf(world);
  process.kill(world.serverPid(), "SIGUSR2");
  expect(await world.status()).toMatchObject({ running: true, answering: false });
  expect(isDenial(await world.client(EVENT, { program }))).toBe(true);
  await hasLeft(pipes);
  await expect.poll(world.status, PATIENTLY).toMatchObject({ answering: true });
});

test.for([
  ["a running server", true, 0],
  ["no server", false, 1],
])("a crowd that meets %s queues, and the hook runs once for each caller", async ([, isWarm, alone]) => {
  const world = serverWorld();
  world.userHooks(hooksOn("PreToolUse", [commandHook("echo $PPID >> runs; echo no >&2; exit 2")]));
  if (isWarm) await world.warm();
  // While it is suspended it makes no lines, so most callers must make their own.
  if (isWarm) process.kill(world.serverPid(), "SIGSTOP");
  const replies = await Promise.all(Array.from({ length: 100 }, () => world.client(EVENT)));
  expect(replies.filter(isDenial)).toHaveLength(100);
  const runners = readFileSync(join(world.project, "runs"), "utf8").trim().split("\n").map(Number);
  expect(runners).toHaveLength(100);
  expect(runners.filter((pid) => pid !== world.serverPid())).toHaveLength(alone);
});

test("a server that is leaving finishes its calls, and sends new ones on", async () => {
  const world = serverWorld();
  const hook =
    "echo $PPID >> runs; [ -e slow ] && { touch done; exit; }; touch slow; until [ -e done ]; do sleep 0.1; done";
  world.userHooks(hooksOn("PreToolUse", [commandHook(hook)]));
  await world.warm();
  const pid = world.serverPid();
  const slow = world.client(EVENT);
  await expect.poll(() => existsSync(join(world.project, "slow")), PATIENTLY).toBe(true);
  process.kill(pid, "SIGTERM");
  await expect.poll(world.status, PATIENTLY).toEqual({ running: false });
  await Promise.all([slow, world.client(EVENT)]);
  const runners = readFileSync(join(world.project, "runs"), "utf8").trim().split("\n").map(Number);
  expect(runners.map((runner) => runner === pid)).toEqual([true, false]);
});

test("a slow hook is not taken for a stuck server", async () => {
  const world = serverWorld();
  world.userHooks(hooksOn("PreToolUse", [commandHook("echo ran >> runs; sleep 3; echo no >&2; exit 2")]));
  await world.warm();
  expect(isDenial(await world.client(EVENT))).toBe(true);
  expect(readFileSync(join(world.project, "runs"), "utf8")).toBe("ran\n");
});

test("the hooks of a caller that has left are ended", async () => {
  const world = await worldWithSlowHook();
  const client = spawn(CLIENT, ["--agent", "claude"], { cwd: world.project, env: world.env });
  client.stdin.end(JSON.stringify(EVENT));
  await world.hookStarted();
  client.kill("SIGKILL");
  await expect.poll(() => existsSync(`/proc/${world.hookPid()}`), { timeout: 10_000 }).toBe(false);
});

test("it leaves when idle", async () => {
  const world = serverWorld({ BARBLESS_IDLE_SECONDS: "1" });
  await world.warm();
  await expect.poll(() => pipeFolders(world), PATIENTLY).toEqual([]);
  expect(await world.status()).toEqual({ running: false });
});

test("it gives way to a newer version, and not to an older one", async () => {
  const world = await guardedWorld();
  await world.warm();
  const pipes = pipesOf(world);
  const program = copyOfPackage(world.root, { version: "99.0.0" }).client;
  expect(isDenial(await world.client(EVENT, { program }))).toBe(true);
  await hasLeft(pipes);
  await expect.poll(world.status, PATIENTLY).toMatchObject({ version: "99.0.0", answering: true });

  expect(isDenial(await world.client(EVENT))).toBe(true);
  expect(await world.status()).toMatchObject({ version: "99.0.0", events: 1 });
});

test("it gives way when its own files are replaced", async () => {
  const world = await guardedWorld();
  const { folder, client: program } = copyOfPackage(world.root);
  await world.warm({ program });
  writeFile(join(folder, "package.json"), { type: "module", version: "0.0.1" });
  expect(isDenial(await world.client(EVENT, { program }))).toBe(true);
  await expect.poll(world.status, PATIENTLY).toMatchObject({ version: "0.0.1", answering: true });
});

test("its folder and pipes are private", async () => {
  const world = serverWorld();
  mkdirSync(world.serverFolder, { recursive: true });
  chmodSync(world.serverFolder, 0o777);
  await world.warm();
  const paths = [world.serverFolder, pipesOf(world), join(pipesOf(world), "31.request")];
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o700, 0o600]);
});

test("a server's folder that is someone else's is not used, and the guard holds", async (context) => {
  if (process.getuid() !== 0) context.skip("only root can give a folder away");
  const world = await guardedWorld();
  await world.warm();
  const folders = [world.serverFolder, pipesOf(world)];
  for (const folder of folders) chownSync(folder, 12345, 12345);
  const reply = await world.client(EVENT);
  const serve = await world.barbless(["serve"]);
  for (const folder of folders) chownSync(folder, 0, 0);

  expect(isDenial(reply)).toBe(true);
  expect(serve).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("not a folder of your own") });
  expect(await world.status()).toMatchObject({ events: 0 });
});
