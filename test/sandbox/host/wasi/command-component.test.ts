// wasi:cli/command components written in Wasm text, which make the calls that no library would.
import { cpSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { componentEmbed, componentNew, parse } from "@bytecodealliance/jco";
import { expect, test } from "vitest";
import { asComponent } from "../../../support/other-languages.js";
import { saveModule, wasm } from "../../../support/wat-guests.js";
import { hooksOn, makeWorld, repoFile, shellEvent, writeFile } from "../../../support/world.js";

const wit = mkdtempSync(join(tmpdir(), "wit-"));
cpSync(repoFile("node_modules/@bytecodealliance/jco/lib/wit/builtin/0.2.12"), join(wit, "deps"), { recursive: true });
writeFile(join(wit, "world.wit"), "package test:command; world command { include wasi:cli/command@0.2.12; }");

const IMPORTS = [
  ["$exit", "cli/exit", "exit-with-code", "(param i32)"],
  ["$stdin", "cli/stdin", "get-stdin", "(result i32)"],
  ["$stderr", "cli/stderr", "get-stderr", "(result i32)"],
  ["$splice", "io/streams", "[method]output-stream.blocking-splice", "(param i32 i32 i64 i32)"],
  ["$zeroes", "io/streams", "[method]output-stream.write-zeroes", "(param i32 i64 i32)"],
  ["$dropOutput", "io/streams", "[resource-drop]output-stream", "(param i32)"],
  ["$poll", "io/poll", "poll", "(param i32 i32 i32)"],
  ["$block", "io/poll", "[method]pollable.block", "(param i32)"],
  ["$after", "clocks/monotonic-clock", "subscribe-duration", "(param i64) (result i32)"],
  ["$random", "random/random", "get-random-bytes", "(param i64 i32)"],
  ["$tcp", "sockets/tcp-create-socket", "create-tcp-socket", "(param i32 i32)"],
  ["$mkdir", "filesystem/types", "[method]descriptor.create-directory-at", "(param i32 i32 i32 i32)"],
].map(([id, path, name, type]) => `(import "wasi:${path}@0.2.12" "${name}" (func ${id} ${type}))`);

async function dispatchTo(body: string, options = {}) {
  const binary = await parse(`(module ${IMPORTS.join("\n")}
    (memory (export "memory") 1)
    (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32) (i32.const 1024))
    (func (export "wasi:cli/run@0.2.12#run") (result i32) (local $handle i32) ${body} (i32.const 0)))`);
  const component = await componentNew(await componentEmbed({ binary, witPath: wit, world: "command" }), []);
  const config = hooksOn("PreToolUse", [wasm(saveModule(component), { timeout: 60, ...options })]);
  return (await makeWorld().engine({ config })).dispatch(shellEvent("echo größe"));
}

test("a command reads the event on stdin, and denies with exit code 2 and stderr", async () => {
  const echo = "(call $splice (call $stderr) (call $stdin) (i64.const -1) (i32.const 0))";
  const outcome = await dispatchTo(`${echo} (call $exit (i32.const 2))`);
  expect(outcome).toMatchObject({ decision: "deny", reason: expect.stringContaining('"command":"echo größe"') });
});

test("a command that returns passes, and one that returns an error has failed", async () => {
  expect(await dispatchTo("")).toMatchObject({ decision: "pass", runs: [{ status: "ok" }] });
  expect(await dispatchTo("(return (i32.const 1))")).toMatchObject({ decision: "pass", runs: [{ status: "failed" }] });
});

test.for([
  ["makes up a descriptor", "(call $mkdir (i32.const 7) (i32.const 0) (i32.const 1) (i32.const 0))", /crashed/],
  ["uses a stream as a descriptor", "(call $mkdir (call $stdin) (i32.const 0) (i32.const 1) (i32.const 0))", /crashed/],
  [
    "uses a handle that it has dropped",
    "(call $dropOutput (local.tee $handle (call $stderr))) (call $zeroes (local.get $handle) (i64.const 1) (i32.const 0))",
    /crashed/,
  ],
  ["hoards handles", "(loop (drop (call $stderr)) (br 0))", /over 4096 handles/],
  ["asks for endless randomness", "(call $random (i64.const -1) (i32.const 0))", /over 1 MiB of random bytes/],
  ["writes endless zeroes", "(call $zeroes (call $stderr) (i64.const -1) (i32.const 0))", /more than check-write/],
  ["polls nothing", "(call $poll (i32.const 0) (i32.const 0) (i32.const 0))", /polled 0 things/],
])("a command that %s has failed", async ([, body, detail]) => {
  expect((await dispatchTo(body)).runs).toMatchObject([{ status: "failed", detail: expect.stringMatching(detail) }]);
});

test("a command may import one function twice, as Go's do", async () => {
  const exit = '(import "wasi_snapshot_preview1" "proc_exit" (func (param i32)))';
  const start = '(func (export "_start") (call 1 (i32.const 0)) (call 0 (i32.const 1)))';
  const module = saveModule(await parse(`(module ${exit} ${exit} (memory (export "memory") 1) ${start})`));
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [wasm(await asComponent(module))]) });
  expect((await engine.dispatch(shellEvent("ls"))).runs).toMatchObject([{ status: "ok" }]);
});

test("a dropped handle no longer counts", async () => {
  const count = "(br_if 0 (i32.lt_u (local.tee $handle (i32.add (local.get $handle) (i32.const 1))) (i32.const 5000)))";
  expect((await dispatchTo(`(loop (call $dropOutput (call $stderr)) ${count})`)).runs).toMatchObject([
    { status: "ok" },
  ]);
});

test("poll wakes for the earlier timer, and the longest wait ends at the deadline", async () => {
  const outcome = await dispatchTo(`
    (i32.store (i32.const 0) (call $after (i64.const -1)))
    (i32.store (i32.const 4) (call $after (i64.const 1000000)))
    (call $poll (i32.const 0) (i32.const 2) (i32.const 8))
    (return (i32.or (i32.ne (i32.load (i32.const 12)) (i32.const 1)) (i32.ne (i32.load (i32.const 1024)) (i32.const 1))))`);
  expect(outcome.runs).toMatchObject([{ status: "ok" }]);
  const endless = await dispatchTo("(call $block (call $after (i64.const -1)))", { timeout: 0.5 });
  expect(endless.runs).toMatchObject([{ status: "timeout" }]);
});

test("a socket is refused, and the user hears of it", async () => {
  const isNoError = "(i32.eqz (i32.load8_u (i32.const 0)))";
  const outcome = await dispatchTo(`(call $tcp (i32.const 0) (i32.const 0)) (return ${isNoError})`);
  expect(outcome).toMatchObject({
    runs: [{ status: "ok" }],
    messages: [expect.stringContaining("may not use sockets")],
  });
});
