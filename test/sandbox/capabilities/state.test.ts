import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { changeEntries, readEntries } from "../../../src/sandbox/capabilities/state/state-file.js";
import { hooksOn, makeWorld, repoFile, run } from "../../support/world.js";
import { expectStopped, makeProbe, probeEvent, probeModule, readProbe } from "./probe.js";

const get = ({ state }, key) => state.get(key);
const set = ({ state }, [key, value]) => state.set(key, value);
const count = ({ state }, times) => {
  for (let i = 0; i < times; i++) state.update("n", (n = 0) => n + 1);
};

function stateFile(world) {
  const found = readdirSync(world.home, { recursive: true }).find((path) => path.endsWith("state/state.json"));
  return join(world.home, found);
}

/** The arguments of a Node process that runs the same hook as `makeProbe`. */
async function commandIn(world) {
  const config = hooksOn("UserPromptSubmit", [{ type: "wasm", module: await probeModule(), timeout: 60, name: "p" }]);
  return [repoFile("dist/cli.cjs"), "dispatch", "--json", "--config", world.inHome("hooks.json", config)];
}

const probeIn = (world, name = "p") => makeProbe({}, { world, handler: { name } });

test("lasts between engines, takes any key, and is one hook's alone", async () => {
  const world = makeWorld();
  const keys = ["", "../../x", "__proto__", "é\n"];
  await (await probeIn(world))(({ state }, keys) => {
    for (const key of [...keys, "gone"]) state.set(key, `at ${key}`);
    state.delete("gone");
  }, keys);
  const entries = ({ state }) => state.keys().map((key) => [key, state.get(key)]);
  expect((await (await probeIn(world))(entries)).value).toEqual(keys.map((key) => [key, `at ${key}`]));
  expect((await (await probeIn(world, "other"))(entries)).value).toEqual([]);
});

test("loses no change among workers and processes", async () => {
  const world = makeWorld();
  const [probe, args] = [await probeIn(world), await commandIn(world)];
  await probe(count, 1);
  const inProcess = () =>
    run(process.execPath, args, { stdin: probeEvent(count, 20), cwd: world.project, env: world.env });
  await Promise.all([inProcess(), inProcess(), inProcess(), probe(count, 20), probe(count, 20)]);
  expect((await probe(get, "n")).value).toBe(101);
});

test("loses no change to a writer that stalled until others gave up waiting for it", async () => {
  const folder = join(makeWorld().root, "state");
  const file = join(folder, "state.json");
  let tries = 0;
  await changeEntries(folder, new AbortController().signal, (entries) => {
    if (++tries === 1) {
      // What another process does meanwhile.
      for (const draft of readdirSync(folder)) rmSync(join(folder, draft));
      writeFileSync(file, JSON.stringify({ version: 1, entries: [["theirs", "1"]] }));
    }
    return Boolean(entries.set("ours", "2"));
  });
  expect(Object.fromEntries(await readEntries(folder))).toEqual({ theirs: "1", ours: "2" });
});

test("has a quota, past which it stays as it was", async () => {
  const probe = await makeProbe();
  const fill = ({ state }, [key, size]) => state.set(key, "x".repeat(size));
  expect((await probe(fill, ["a", 600_000])).error).toBeUndefined();
  expectStopped(await probe(fill, ["b", 600_000]), "limit", "quota of 1 MiB");
  expectStopped(await probe(fill, ["b", 9_000_000]), "limit", "8 MiB at once");
  expectStopped(await probe(fill, ["k".repeat(1025), 1]), "limit", "1024 characters");
  expect((await probe(({ state }) => state.keys())).value).toEqual(["a"]);
});

test("is whole, and can be changed, after kill -9 in mid-write", async () => {
  const world = makeWorld();
  const probe = await probeIn(world);
  const rewrite = ({ state }) => {
    for (let n = 1; ; n++) state.set("big", { n, text: "x".repeat(100_000) });
  };
  await probe(set, ["kept", 1]);
  const folder = dirname(stateFile(world));
  const child = spawn(process.execPath, await commandIn(world), { cwd: world.project, env: world.env });
  child.stdin.end(JSON.stringify(probeEvent(rewrite)));
  const isMidWrite = () => readFileSync(stateFile(world), "utf8").includes("big") && readdirSync(folder).length > 1;
  await vi.waitUntil(isMidWrite, { timeout: 60_000, interval: 2 });
  child.kill("SIGKILL");
  await once(child, "close");

  const { value } = await probe(({ state }) => [state.update("kept", (n) => n + 1), state.get("big").text.length]);
  expect(value).toEqual([2, 100_000]);
  expect(readdirSync(folder)).toEqual(["state.json"]);
});

test("stays as it was when the disk takes only a part of a write", async () => {
  const world = makeWorld();
  const probe = await probeIn(world);
  await probe(set, ["kept", 1]);
  const args = ["-c", 'ulimit -f 64; exec "$@"', "sh", process.execPath, ...(await commandIn(world))];
  const stdin = probeEvent(({ state }) => state.set("kept", "x".repeat(500_000)));
  const { stdout } = await run("sh", args, { stdin, cwd: world.project, env: world.env });
  expect(readProbe(JSON.parse(stdout)).error).toMatchObject({
    kind: "failed",
    message: expect.stringMatching("EFBIG"),
  });
  expect((await probe(get, "kept")).value).toBe(1);
});

test.each([
  ['{"version":2}', "from a newer Barbless"],
  ['{"version":1,"entr', "is damaged"],
])("refuses the file %s, and leaves it be", async (content, words) => {
  const world = makeWorld();
  const probe = await probeIn(world);
  await probe(set, ["a", 1]);
  writeFileSync(stateFile(world), content);
  expect((await probe(set, ["a", 2])).error.message).toContain(words);
  expect(readFileSync(stateFile(world), "utf8")).toBe(content);
});
