import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { receive } from "../../../src/agents/index.js";
import { summarize } from "../../../src/commands/inspection/log-summary.js";
import { OLD_SEGMENTS, SEGMENT_BYTES } from "../../../src/engine/log/journal.js";
import { readLoggedEvents, readLoggedRuns } from "../../../src/engine/log/reader.js";
import { LogWriter } from "../../../src/engine/log/writer.js";
import { userFolders } from "../../../src/system/user-folders.js";
import { BODIES, typedGuest, wasm } from "../../support/wat-guests.js";
import { hooksOn, makeWorld, repoFile, run, shellEvent, writeFile } from "../../support/world.js";

function logWorld() {
  const world = makeWorld();
  const folders = userFolders(world.env);
  const writer = new LogWriter(folders, world.project);
  const record = (fields = {}, event = shellEvent("echo private-words"), withEvent = false) => {
    const outcome = { decision: "pass", runs: [{ hook: "guard", status: "ok", ms: 1, ...fields }] };
    writer.record(receive(event, { cwd: world.project }), outcome, withEvent);
  };
  const folder = join(folders.state, "log");
  return { ...world, folders, writer, record, folder, file: join(folder, "runs.jsonl") };
}

test("after the first, record only queues, and the queue is written soon by itself", async () => {
  const { record, folders } = logWorld();
  record();
  record();
  expect(readLoggedRuns(folders)).toHaveLength(1);
  await vi.waitFor(() => expect(readLoggedRuns(folders)).toHaveLength(2), 10_000);
});

test("a log that can't be written is told once in a session, by any process, and costs no verdict", async () => {
  const { barbless, engine, inHome, file } = logWorld();
  mkdirSync(file, { recursive: true });
  inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", [{ type: "command", command: "exit 2" }]));
  const told = { decision: "deny", messages: [expect.stringMatching(/the log in .* can't be written \(EISDIR\)/)] };
  expect(JSON.parse((await barbless(["dispatch", "--json"], { stdin: shellEvent("ls") })).stdout)).toMatchObject(told);
  const { dispatch } = await engine();
  expect(await dispatch(shellEvent("ls"))).toMatchObject({ decision: "deny", messages: [] });
  expect(await dispatch(shellEvent("ls", "claude", { session_id: "another" }))).toMatchObject(told);
});

test("the log is the user's only, and holds no event unless asked", async () => {
  const { record, writer, folders, folder, file, project } = logWorld();
  record();
  await writer.close();
  expect(readdirSync(folder)).toEqual(["runs.jsonl"]);
  expect(readFileSync(file, "utf8")).not.toContain("private-words");
  expect([statSync(folder).mode & 0o777, statSync(file).mode & 0o777]).toEqual([0o700, 0o600]);

  const event = shellEvent("ls é", "grok");
  record({}, JSON.stringify(event), true);
  record({}, shellEvent("x".repeat(2 ** 20)), true);
  await writer.close();
  expect(readLoggedEvents(folders, { project })).toMatchObject([
    { agent: "grok", session: event.sessionId, payload: event },
  ]);
  expect(readLoggedEvents(folders, { project: "/another" })).toEqual([]);
});

test("it stays bounded on disk and in memory, and keeps the latest", async () => {
  const { record, writer, folders, folder } = logWorld();
  const event = shellEvent("ls");
  const log = "x".repeat(5_000);
  for (let ms = 0; ms < 8_000; ms++) record({ ms, log }, event);
  // No timer has had a turn.
  expect(readLoggedRuns(folders).at(-1).ms).toBeGreaterThan(7_900);
  await writer.close();

  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  expect(sizes).toHaveLength(OLD_SEGMENTS + 1);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(SEGMENT_BYTES);
  const kept = readLoggedRuns(folders).map(({ ms }) => ms);
  expect(kept).toEqual(kept.map((_, index) => 8_000 - kept.length + index));
});

test("a line that was cut short costs only itself", async () => {
  const { record, writer, folders, file } = logWorld();
  record({ ms: 1 });
  await writer.close();
  appendFileSync(file, '{"version":1,"time":17');
  record({ ms: 2 });
  await writer.close();
  expect(readLoggedRuns(folders).map(({ ms }) => ms)).toEqual([1, 2]);
});

test("a log that can't be written costs no verdict", async () => {
  const { folder, engine } = logWorld();
  writeFile(folder, "a file in the folder's place");
  const running = await engine({ config: hooksOn("PreToolUse", [wasm(await typedGuest("guard", BODIES.deny))]) });
  expect((await running.dispatch(shellEvent("ls"))).decision).toBe("deny");
  await expect(running.close()).resolves.toBeUndefined();
});

test("a newer version is refused", async () => {
  const { file, barbless } = logWorld();
  writeFile(file, '{"version":2}\n');
  expect(await barbless(["log"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("newer Barbless") });
});

test("processes that write at once and never close end by themselves, and lose nothing", async () => {
  const { folders, env, project } = logWorld();
  const config = hooksOn("PreToolUse", [wasm(await typedGuest("guard", BODIES.pass))]);
  const program = (ending: string) => `
    const { createEngine } = await import(${JSON.stringify(pathToFileURL(repoFile("dist/index.js")))});
    const engine = await createEngine({ config: ${JSON.stringify(config)} });
    for (let i = 0; i < 300; i++) await engine.dispatch(${JSON.stringify(shellEvent("ls"))});
    ${ending}`;
  const files = ["", "", "process.exit(0)"].map((ending, index) =>
    writeFile(join(project, `${index}.mjs`), program(ending)),
  );
  const results = await Promise.all(files.map((file) => run(process.execPath, [file], { env, cwd: project })));
  expect(results).toMatchObject(Array(3).fill({ exitCode: 0, stderr: "" }));
  expect(readLoggedRuns(folders)).toHaveLength(900);
});

test("the summary gives percentiles of the calls, skips apart", () => {
  const runs = Array.from({ length: 200 }, (_, index) => ({ hook: "a", status: "ok", ms: 200 - index }));
  Object.assign(runs[0], { status: "timeout" });
  Object.assign(runs[1], { decision: "deny", warnings: ["refused"] });
  expect(
    summarize([{ hook: "b", status: "skipped", ms: 0 }, ...runs, { hook: "a", status: "skipped", ms: 0 }]),
  ).toEqual([
    { hook: "a", calls: 200, p50: 100, p99: 198, denials: 1, failures: 1, skips: 1, warnings: 1 },
    { hook: "b", calls: 0, denials: 0, failures: 0, skips: 1, warnings: 0 },
  ]);
});

test("barbless log shows verdicts, failures, skips and refusals", async () => {
  const { barbless, inHome, inProject, root } = logWorld();
  expect((await barbless(["log"])).stdout).toContain("No runs are logged");
  const allow = "(call $answer (i32.const 1) (i32.const 0))";
  const guests = Object.entries({ guard: BODIES.deny, broken: BODIES.trap, eager: allow });
  const hooks = await Promise.all(guests.map(async ([name, body]) => wasm(await typedGuest(name, body), { name })));
  inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", hooks));
  inProject(".barbless/hooks.json", hooksOn("PreToolUse", [{ type: "command", command: "true", name: "theirs" }]));
  await barbless(["dispatch"], { stdin: shellEvent("ls") });

  const { stdout } = await barbless(["log"]);
  expect(stdout).toMatch(/PreToolUse Bash +guard +deny +[\d.]+ +\d+\n/);
  expect(stdout).toMatch(/broken +failed .*\n {4}\S/);
  expect(stdout).toMatch(/eager +pass .*\n {4}warning: .*"allow":true/);
  expect(stdout).toMatch(/theirs +skipped .*\n {4}.*barbless trust/);
  expect(stdout).toMatch(/^broken +1 +[\d.]+ +[\d.]+ +0 +1 +0 +0$/m);

  const json = async (args: string[], options = {}) =>
    JSON.parse((await barbless(["log", "--json", ...args], options)).stdout);
  expect((await json(["--problems", "-n", "2"])).runs.map(({ hook }) => hook)).toEqual(["eager", "theirs"]);
  expect(await json(["--hook", "guard", "--summary"])).toMatchObject({
    runs: [],
    summary: [{ hook: "guard", calls: 1 }],
  });
  expect((await json([], { cwd: root })).runs).toEqual([]);
  expect((await json(["--all"], { cwd: root })).runs).toHaveLength(4);
});

test("what a hook wrote can't steer the terminal", async () => {
  const { record, writer, barbless } = logWorld();
  const text = "a\u001b[2J\u009b\u202e\rb";
  record({ hook: text, detail: text, warnings: [text], log: text });
  await writer.close();
  const [plain, json] = await Promise.all([barbless(["log"]), barbless(["log", "--json"])]);
  expect(plain.stdout + json.stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(JSON.parse(json.stdout).runs[0].detail).toBe(text);
});
