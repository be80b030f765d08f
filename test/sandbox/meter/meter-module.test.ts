import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { parse } from "@bytecodealliance/jco";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CallEnded } from "../../../src/sandbox/budget.js";
import { RefusedBinary } from "../../../src/sandbox/meter/binary.js";
import { meterModule } from "../../../src/sandbox/meter/meter-module.js";
import { CELL_COUNT } from "../../../src/sandbox/protocol.js";
import { MainThread } from "../../../src/sandbox/worker/main-thread.js";
import { RunningCall } from "../../../src/sandbox/worker/running-call.js";
import { Store } from "../../../src/sandbox/worker/store.js";
import { sha256 } from "../../../src/system/digest.js";
import { MIB } from "../../../src/system/units.js";
import { runs, seeded, seededBytes } from "../../support/fuzz.js";
import { repoFile, writeFile } from "../../support/world.js";
import { programs } from "./random-programs.js";

const main = new MainThread(new Int32Array(new SharedArrayBuffer(4 * CELL_COUNT)));

/** Instantiates a module as a worker does. Only fuel and memory can stop it. */
function metered(binary, imports, fuel = Number.POSITIVE_INFINITY) {
  const guest = { spec: { fuel, memoryBytes: 64 * MIB, timeoutMs: Number.POSITIVE_INFINITY }, artifact: {} };
  let call = new RunningCall(guest, 0, { eventBytes: 0 }, main);
  const store = new Store(() => call);
  const { bytes, footprint } = meterModule(binary);
  const { exports } = store.instantiate({ module: new WebAssembly.Module(bytes), footprint }, imports);
  store.save();
  return {
    exports,
    fuelUsed() {
      store.settleFuel();
      return call.budget.fuelUsed;
    },
    nextCall() {
      call = new RunningCall(guest, 0, { eventBytes: 0 }, main);
      store.reenter();
    },
  };
}

const original = (binary, imports) => new WebAssembly.Instance(new WebAssembly.Module(binary), imports);

function attempt(work) {
  try {
    return { value: work() };
  } catch (error) {
    return { error: error instanceof CallEnded ? error.status : error.name };
  }
}

function observe({ exports }, log, input) {
  const ending = attempt(() => exports.main(input));
  const firstPage = sha256(new Uint8Array(exports.memory.buffer, 0, 65_536));
  return { ending, log: log.splice(0), global: exports.global.value, firstPage };
}

describe("a metered module", () => {
  test("computes what the original does", () => {
    let returned = 0;
    const property = fc.property(programs(false), fc.integer(), (binary, input) => {
      const log = [];
      const imports = { host: { log: (value) => log.push(value) } };
      const expected = observe(original(binary, imports), log, input);
      expect(observe(metered(binary, imports), log, input)).toEqual(expected);
      if ("value" in expected.ending) returned++;
    });
    fc.assert(property, seeded(200));
    expect(returned).toBeGreaterThan(runs(50));
  });

  test("repeats its first call exactly, fuel included, after it is restored", () => {
    const property = fc.property(programs(false), fc.integer(), fc.integer(), (binary, input, other) => {
      const log = [];
      const guest = metered(binary, { host: { log: (value) => log.push(value) } });
      const sizes = [];
      const run = (value) => {
        const seen = { ...observe(guest, log, value), fuel: guest.fuelUsed() };
        sizes.push(guest.exports.memory.buffer.byteLength);
        guest.nextCall();
        return seen;
      };
      const first = run(input);
      run(other);
      // A real memory can't shrink, so an access that was out of bounds may no longer trap.
      fc.pre(!first.ending.error || sizes[0] === sizes[1]);
      expect(run(input)).toEqual(first);
    });
    fc.assert(property, seeded(100));
  });

  test("always stops", () => {
    let outOfFuel = 0;
    const property = fc.property(programs(true), fc.integer(), (binary, input) => {
      const { error } = attempt(() => metered(binary, { host: { log() {} } }, 200_000).exports.main(input));
      expect([undefined, "limit", "RuntimeError", "RangeError"]).toContain(error);
      if (error === "limit") outOfFuel++;
    });
    fc.assert(property, seeded(200));
    expect(outOfFuel).toBeGreaterThan(runs(20));
  });

  const FEATURES =
    "simd bulk-memory bulk-memory-opt sign-ext mutable-globals nontrapping-float-to-int multivalue tail-call";

  test.for(Array.from({ length: runs(3) }, (_, n) => n))("agrees on module %i of Binaryen's fuzzer", async (n) => {
    const folder = mkdtempSync(join(tmpdir(), "ttf-"));
    await promisify(execFile)(process.execPath, [
      repoFile("node_modules/binaryen/bin/wasm-opt"),
      ...["--translate-to-fuzz", writeFile(join(folder, "seed"), seededBytes(`module ${n}`, 150_000)), "--denan"],
      ...["--mvp-features", ...FEATURES.split(" ").map((name) => `--enable-${name}`)],
      ...["-o", join(folder, "module.wasm")],
    ]);
    const binary = readFileSync(join(folder, "module.wasm"));
    const module = new WebAssembly.Module(binary);
    const trace = (instantiate) => {
      const seen = [];
      const imports = {};
      for (const { module: from, name } of WebAssembly.Module.imports(module)) {
        imports[from] = { ...imports[from], [name]: (...args) => seen.push([name, ...args]) && 0 };
      }
      const started = attempt(() => instantiate(binary, imports));
      if (started.error) return [...seen, started];
      const { exports } = started.value;
      for (const { name, kind } of WebAssembly.Module.exports(module)) {
        if (kind === "function") seen.push([name, attempt(exports[name])]);
      }
      return seen;
    };
    const expected = trace(original);
    if (!expected.at(-1).error) expect(expected.length).toBeGreaterThan(10);
    expect(trace(metered)).toEqual(expected);
  });

  test.for([
    ["a large fill", "(memory.fill (i32.const 0) (i32.const 1) (i32.const 6400000))", 100_000],
    ["a large copy", "(memory.copy (i32.const 0) (i32.const 1) (i32.const 6400000))", 100_000],
    ["a table's fill", "(table.fill (i32.const 0) (ref.null func) (i32.const 20000))", 10_000],
    ["code without a branch", "(drop (i32.const 1))".repeat(64_000), 1_000],
    ["many locals", `(local ${"i64 ".repeat(6_400)})`, 100],
  ])("pays by the size of %s", async ([, body, least]) => {
    const guest = metered(await parse(`(module (memory 100) (table 20000 funcref) (func (export "main") ${body}))`));
    guest.exports.main();
    expect(guest.fuelUsed()).toBeGreaterThanOrEqual(least);
  });

  test("can't loop in its start function", async () => {
    const binary = await parse("(module (func $start (loop (br 0))) (start $start))");
    expect(attempt(() => metered(binary, {}, 100_000))).toEqual({ error: "limit" });
  });

  test.for([
    ["its memory", "(memory 2000)", ""],
    ["its table", "(table 3000000 funcref)", ""],
    ["a table that it grows", "(table 1 funcref)", "(drop (table.grow (ref.null func) (i32.const 3000000)))"],
    ["memory and table together", "(memory 600) (table 1000000 funcref)", ""],
  ])("counts %s against the cap", async ([, declarations, body]) => {
    const binary = await parse(`(module ${declarations} (func (export "main") ${body}))`);
    expect(attempt(() => metered(binary).exports.main())).toEqual({ error: "limit" });
  });
});

describe("metering refuses", () => {
  test.for([
    ["(memory 1 1 shared)", "shared or 64-bit memory"],
    ["(memory i64 1)", "shared or 64-bit memory"],
    ["(memory 1) (memory 1)", "several memories"],
    ["(type (struct (field i32)))", "garbage-collected types"],
    ["(tag $stop) (func (throw $stop))", "exception handling"],
    ["(func try nop catch_all nop end)", "the instruction 0x6"],
    ["(memory 1) (func (drop (i32.atomic.load (i32.const 0))))", "atomic instructions"],
    ['(import "barbless-meter" "refuel" (func))', "Barbless's own"],
    ['(global (export "barbless-meter:tank") (mut i32) (i32.const 0))', "Barbless's own"],
    ["(func (global.set 0 (i32.const 1000000)))", "not valid WebAssembly"],
  ])("%s", async ([text, message]) => {
    const binary = await parse(`(module ${text})`);
    expect(() => meterModule(binary)).toThrow(message);
  });

  test("a damaged module, or else meters it to a valid one", () => {
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
    const property = fc.property(programs(true), fc.array(damage, { minLength: 20 }), (binary, variants) => {
      for (const changes of variants) {
        const damaged = binary.slice();
        for (const [at, byte] of changes) damaged[8 + (at % (damaged.length - 8))] = byte;
        let bytes: Uint8Array;
        try {
          ({ bytes } = meterModule(damaged));
        } catch (error) {
          expect(error).toBeInstanceOf(RefusedBinary);
          continue;
        }
        expect(WebAssembly.validate(bytes)).toBe(true);
      }
    });
    fc.assert(property, seeded(100));
  });
});
