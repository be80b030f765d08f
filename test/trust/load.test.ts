// What an untrusted project can cost the process that also runs the user's guards, before and beside its fuel.
import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { componentEmbed, componentNew, parse } from "@bytecodealliance/jco";
import { expect, test } from "vitest";
import { Writer, writeSections } from "../../src/sandbox/meter/binary.js";
import { SECTION } from "../../src/sandbox/meter/module-layout.js";
import { FileStamps } from "../../src/system/file-stamps.js";
import { MIB } from "../../src/system/units.js";
import { readModule } from "../../src/toolchain/module.js";
import { wasm } from "../support/wat-guests.js";
import { besideGuard } from "./beside-guard.js";
import { strangeProject } from "./projects.js";

const repeated = (bytes: number[], times: number) => Buffer.alloc(bytes.length * times, Buffer.from(bytes));
const HEADER = Buffer.from("0061736d01000000", "hex");

/** A Preview 1 module whose `_start` has so many locals, and this code. Function 1 gives a thousand values. */
function moduleOf(locals: number, ...code: Uint8Array[]) {
  const start = new Writer().put([1]).u32(locals).put([0x7f]).put(Buffer.concat(code)).put([0x0b]).finish();
  const contents = {
    type: new Writer().put([2, 0x60, 0, 0, 0x60, 0]).sized(repeated([0x7f], 1_000)),
    function: new Writer().put([2, 0, 1]),
    export: new Writer().put([1]).name("_start").put([0, 0]),
    code: new Writer().put([2]).sized(start).put([3, 0, 0, 0x0b]),
  };
  const sections = Object.entries(contents).map(([name, writer]) => ({ id: SECTION[name], content: writer.finish() }));
  return writeSections(HEADER, sections);
}

// Each would take V8 well over 1 GiB. The second aborts the process that validates it.
test.for(
  Object.entries({
    "many locals in many blocks": () =>
      moduleOf(20_000, repeated([2, 0x40, 0x20, 0, 0x0d, 0], 7_000), repeated([0x0b], 7_000)),
    "a hundred million values on its stack": () => moduleOf(1, repeated([0x10, 1], 100_000), Buffer.of(0)),
    "locals that only the optimizer chokes on": () =>
      moduleOf(49_000, repeated([0x20, 0, 0x04, 0x40, 0x01, 0x0b], 2_000)),
  }),
)("a small module with %s is refused before this process compiles it", async ([, make]) => {
  const world = strangeProject();
  world.hooks([wasm(world.inProject("a.wasm", make()))]);
  const { runs } = await besideGuard(world);
  expect(runs).toMatchObject([{ status: "failed", detail: expect.stringMatching(/(memory|too much) to compile/) }]);
});

test("an ordinary module of that make runs", async () => {
  const world = strangeProject();
  world.hooks([wasm(world.inProject("a.wasm", moduleOf(2_000, repeated([0x20, 0, 0x04, 0x40, 0x01, 0x0b], 20))))]);
  expect((await besideGuard(world)).runs).toMatchObject([{ status: "ok" }]);
});

test.for(
  Object.entries({
    "element segments": `(elem func ${"0 ".repeat(100_000)})`,
    functions: "(func)".repeat(50_000),
    globals: "(global (mut i32) (i32.const 0))".repeat(20_000),
  }),
)("what the engine keeps for a module's %s counts as its memory", async ([, parts]) => {
  const world = strangeProject();
  const module = world.inProject("a.wasm", await parse(`(module (func (export "_start")) ${parts})`));
  world.hooks([wasm(module, { limits: { memoryMb: 1 } })]);
  expect((await besideGuard(world)).runs).toMatchObject([{ status: "limit" }]);
});

test("its modules share one allowance of size, in which a file that many hooks name counts once", async () => {
  const world = strangeProject();
  const modules = ["a", "a", "a", "a", "b", "c", "d", "e"].map((name) => world.inProject(`${name}.wasm`, ""));
  for (const module of modules) truncateSync(module, 50 * MIB);
  world.hooks(modules.map((module, index) => wasm(module, { name: `hook${index}` })));
  const { runs } = await besideGuard(world);
  const causes = runs.map(({ detail }) => /not WebAssembly|128 MiB together/.exec(detail)?.[0]);
  expect(causes).toEqual([...Array(5).fill("not WebAssembly"), ...Array(3).fill("128 MiB together")]);
});

test("the paths that its sources depend on are checked a part at a time, and a change is still found", async () => {
  const world = strangeProject();
  // Each look-up under `maze` walks some 60,000 names.
  for (let link = 0; link < 30; link++) {
    symlinkSync(
      `${"./".repeat(2_000)}${link === 29 ? "" : `maze${link + 1}`}`,
      join(world.project, `maze${link || ""}`),
    );
  }
  const absent = Array.from({ length: 200 }, (_, index) => `try { require("./maze/absent${index}"); } catch {}`);
  const stamps = new FileStamps();
  await readModule(world.inProject("a.js", absent.join("\n")), {
    cacheFolder: join(world.root, "cache"),
    confineTo: world.project,
    stamps,
  });
  world.inProject("absent199.js", "");
  let turns = 1;
  while (!stamps.changed() && turns < 1_000) turns++;
  expect(turns).toSatisfy((count) => count > 1 && count < 1_000);
});

test("a handler that declares another answer, which would unfold to gigabytes, is refused", async () => {
  const witSource = `package t:t; world w { export barbless:hook/handler@1.0.0; }
    package barbless:hook@1.0.0 {
      interface handler { handle: func() -> list<${"tuple<".repeat(60)}u8${">".repeat(60)}>; }
    }`;
  const binary = await parse(`(module (memory (export "memory") 32)
    (func (export "barbless:hook/handler@1.0.0#handle") (result i32)
      (i32.store (i32.const 4) (i32.const 1900000)) (i32.const 0)))`);
  const world = strangeProject();
  const component = await componentNew(await componentEmbed({ binary, witSource, world: "w" }), []);
  world.hooks([wasm(world.inProject("a.wasm", component))]);
  const { runs } = await besideGuard(world);
  expect(runs).toMatchObject([{ status: "failed", detail: expect.stringContaining("made for another world") }]);
});
