// A workspace file that a Wasm hook writes anew ends wholly old or wholly new.
import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { buildGuest } from "../../../support/guests.js";
import { needProgram } from "../../../support/programs.js";
import { hooksOn, makeWorld, repoFile, run, shellEvent } from "../../../support/world.js";
import { EVERYTHING, fileHook, fileWorld, HOSTS } from "./file-hook.js";

const KEPT = expect.stringContaining("a.txt was left as it was");

/** A user whose hook is a Node script that empties `src/a.txt`, and then does what the event's command says. */
async function rewritingWorld() {
  const world = makeWorld();
  const path = world.inProject("src/a.txt", "old");
  chmodSync(path, 0o640);
  const module = await buildGuest(`
    import fs from "node:fs";
    const what = JSON.parse(fs.readFileSync(0, "utf8")).tool_input.command;
    const fd = fs.openSync("src/a.txt", "w");
    fs.writeSync(fd, what === "fill" ? "x".repeat(400000) : "new");
    if (what === "loop") for (;;);
    if (what === "look") console.log(JSON.stringify({ systemMessage: fs.readdirSync("src") + " " + fs.readFileSync("src/a.txt") }));
    if (what === "move") fs.renameSync("src/a.txt", "src/b.txt");
    if (what === "close") fs.closeSync(fd);
    if (what === "exit") process.exit(0);
  `);
  const hook = { type: "wasm", module, grants: EVERYTHING, limits: { fuel: 50_000_000 } };
  world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", [hook]));
  const folder = dirname(path);
  const files = () =>
    Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`, "utf8")]));
  return { ...world, path, files, event: (what: string) => shellEvent(what, "claude", { cwd: world.project }) };
}

test.for([
  ["close", { "a.txt": "new" }, []],
  ["return", { "a.txt": "new" }, []],
  ["exit", { "a.txt": "new" }, []],
  ["move", { "b.txt": "new" }, []],
  ["look", { "a.txt": "new" }, ["a.txt new"]],
  ["loop", { "a.txt": "old" }, expect.arrayContaining([KEPT])],
])("a hook that writes, and then does %s", async ([what, files, messages]) => {
  const world = await rewritingWorld();
  const outcome = await (await world.engine()).dispatch(world.event(what));
  expect([world.files(), outcome.messages]).toEqual([files, messages]);
  expect(statSync(`${dirname(world.path)}/${Object.keys(files)}`).mode & 0o777).toBe(0o640);
});

test("a full disk leaves the file as it was", async (context) => {
  const world = await rewritingWorld();
  const onFullDisk = ["-rm", "sh", repoFile("test/soak/on-full-disk.sh"), dirname(world.path)];
  const dispatch = [process.execPath, repoFile("dist/cli.cjs"), "dispatch", "--json"];
  const { stdout } = await run(needProgram(context, "unshare"), [...onFullDisk, ...dispatch], {
    stdin: world.event("fill"),
    cwd: world.project,
    env: world.env,
  });
  expect([world.files(), JSON.parse(stdout).messages]).toEqual([{ "a.txt": "old" }, expect.arrayContaining([KEPT])]);
});

test.for(Object.keys(HOSTS))("through %s, a write past the quota leaves the file as it was", async (host) => {
  const hook = await fileHook(fileWorld(), await HOSTS[host](), EVERYTHING);
  const { results, warnings } = await hook("write-mib|$P/src/a.txt|65", "read|$P/src/a.txt");
  expect([results, warnings.at(-1)]).toEqual([["EDQUOT", "=alpha"], KEPT]);
});
