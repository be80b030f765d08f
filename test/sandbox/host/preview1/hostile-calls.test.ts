// Calls that no library would make, written in Wasm text. Each guest exits with the error number that it got.
import { wasi } from "@bjorn3/browser_wasi_shim";
import { parse } from "@bytecodealliance/jco";
import { expect, test } from "vitest";
import { saveModule, wasm } from "../../../support/wat-guests.js";
import { hooksOn, makeWorld, shellEvent } from "../../../support/world.js";

/** Makes one call in a memory of 1 MiB, after `prepare`. */
async function runCall(name: string, args: number[], { prepare = "", repeat = false } = {}) {
  const call = `(call $it ${args.map((value) => `(i32.const ${value})`).join(" ")})`;
  const module = await parse(`(module
    (import "wasi_snapshot_preview1" "${name}" (func $it (param ${"i32 ".repeat(args.length)}) (result i32)))
    (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    (memory (export "memory") 16)
    (func (export "_start") (local $i i32)
      ${prepare}
      ${repeat ? `(loop (drop ${call}) (br 0))` : `(call $exit ${call})`}))`);
  const config = hooksOn("PreToolUse", [wasm(saveModule(module), { timeout: 60, limits: { fuel: 20_000_000 } })]);
  const engine = await makeWorld().engine({ config });
  return (await engine.dispatch(shellEvent("ls"))).runs[0];
}

/** `count` buffers that each start at 0. */
const iovecs = (count: number, length: number) => ({
  prepare: `(loop
    (i32.store offset=4 (i32.shl (local.get $i) (i32.const 3)) (i32.const ${length}))
    (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const ${count}))))`,
});

test.for([
  ["four billion buffers", "EINVAL", "fd_write", [1, 0, -1, 0]],
  ["buffers that add up to more than its memory", "EINVAL", "fd_write", [1, 0, 1000, 0], iovecs(1000, 2 ** 20)],
  ["a buffer past its memory", "EFAULT", "fd_read", [0, 0, 1, 0], iovecs(1, -1)],
  ["a descriptor that it doesn't have", "EBADF", "fd_write", [-1, 0, 1, 0]],
  ["a path as long as its memory", "ENAMETOOLONG", "path_create_directory", [3, 0, 2 ** 20]],
  ["a stream as a folder", "ENOTDIR", "path_rename", [1, 0, 1, 3, 0, 1]],
  ["four billion subscriptions", "EINVAL", "poll_oneoff", [0, 0, -1, 0]],
  ["a signal", "ENOSYS", "proc_raise", [9]],
])("a guest that passes %s gets %s", async ([, error, name, args, options]) => {
  const { detail } = await runCall(name, args, options);
  expect(detail).toMatch(new RegExp(`code ${wasi[`ERRNO_${error.slice(1)}`]}\\b`));
});

test.for([
  ["fd_write", [1, 0, 1, 16], iovecs(1, 2 ** 20)],
  ["random_get", [0, 2 ** 20]],
  ["poll_oneoff", [0, 500_000, 4096, 900_000]],
])("%s costs fuel by its size", async ([name, args, options]) => {
  expect(await runCall(name, args, { ...options, repeat: true })).toMatchObject({
    status: "limit",
    detail: expect.stringContaining("fuel"),
  });
});

test("a pointer outside its memory is the guest's crash", async () => {
  expect(await runCall("args_sizes_get", [-4, -4])).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("crashed"),
  });
});

test("the user hears of a guest that tries a socket", async () => {
  expect((await runCall("sock_accept", [3, 0, 0])).warnings).toEqual([expect.stringContaining("may not use sockets")]);
});
