// Guests written in Wasm text. They owe nothing to the SDK, so they show what the host enforces by itself.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { componentEmbed, componentNew, parse } from "@bytecodealliance/jco";
import { repoFile, writeFile } from "./world.js";

export const saveModule = (bytes: Uint8Array, name = "guest") =>
  writeFile(join(mkdtempSync(join(tmpdir(), "wat-")), `${name}.wasm`), bytes);

/**
 * A typed hook whose handler runs `body`, then answers. By default it passes. `$deny` makes it deny with the reason
 * "denied", `$say` adds a number of 0 to 9 as the reason, and `$fail` makes it return an error.
 */
export async function typedComponent(body: string, declarations = "") {
  const core = await parse(`(module
    (memory (export "memory") 1)
    (global $heap (mut i32) (i32.const 4096))
    (data (i32.const 1024) "denied")
    ${declarations}
    (func $answer (param $decision i32) (param $length i32)
      (i32.store8 (i32.const 4) (local.get $decision))
      (i32.store8 (i32.const 8) (i32.const 1))
      (i32.store (i32.const 12) (i32.const 1024))
      (i32.store (i32.const 16) (local.get $length)))
    (func $deny (call $answer (i32.const 3) (i32.const 6)))
    (func $say (param i32)
      (i32.store8 (i32.const 1024) (i32.add (i32.const 48) (local.get 0)))
      (call $answer (i32.const 3) (i32.const 1)))
    (func $fail
      (i32.store8 (i32.const 0) (i32.const 1))
      (i32.store (i32.const 4) (i32.const 1024))
      (i32.store (i32.const 8) (i32.const 6)))
    (func (export "cabi_realloc") (param i32 i32 i32) (param $size i32) (result i32) (local $at i32)
      (local.set $at (i32.and (i32.add (global.get $heap) (i32.const 7)) (i32.const -8)))
      (global.set $heap (i32.add (local.get $at) (local.get $size)))
      (if (i32.ge_u (i32.shr_u (global.get $heap) (i32.const 16)) (memory.size))
        (then (drop (memory.grow (i32.add (i32.shr_u (local.get $size) (i32.const 16)) (i32.const 1))))))
      (local.get $at))
    (func (export "barbless:hook/handler@1.1.0#handle") (param ${"i32 ".repeat(12)}) (result i32) (local $n i32)
      ${body}
      (i32.const 0)))`);
  return componentNew(await componentEmbed({ binary: core, witPath: repoFile("wit"), world: "hook" }), []);
}

export const typedGuest = async (name: string, body: string, declarations = "") =>
  saveModule(await typedComponent(body, declarations), name);

export const wasm = (module: string, options = {}) => ({ type: "wasm", module, ...options });

export const BODIES = {
  deny: "(call $deny)",
  pass: "",
  loop: "(loop (br 0))",
  memoryBomb: "(loop (drop (memory.grow (i32.const 16))) (br 0))",
  trap: "(unreachable)",
};
