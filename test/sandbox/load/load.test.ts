import { mkdtempSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { componentEmbed, componentNew, parse } from "@bytecodealliance/jco";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CompiledCache } from "../../../src/sandbox/load/cache.js";
import { hostComponent } from "../../../src/sandbox/load/host-signatures.js";
import { checkImports, readSignatures } from "../../../src/sandbox/load/import-signatures.js";
import { outline } from "../../../src/sandbox/load/outline.js";
import { dissect } from "../../../src/sandbox/load/skeleton.js";
import { RefusedBinary } from "../../../src/sandbox/meter/binary.js";
import { sha256 } from "../../../src/system/digest.js";
import { seeded } from "../../support/fuzz.js";
import { buildGuest } from "../../support/guests.js";
import { BODIES, saveModule, typedComponent, typedGuest, wasm } from "../../support/wat-guests.js";
import { hooksOn, makeWorld, shellEvent, writeFile } from "../../support/world.js";

/** An empty component of the first world in some WIT. */
const componentOf = async (witSource: string) =>
  componentNew(await componentEmbed({ witSource, world: "w", dummy: true }), []);
const RUN = "package wasi:cli@0.2.0 { interface run { run: func() -> result; } }";
const commandImporting = (name: string, definition: string) =>
  componentOf(`package t:t; world w { import ${name}; export wasi:cli/run@0.2.0; } ${RUN} ${definition}`);

describe("a module that can't run gets one clear message, and the guard beside it still denies", () => {
  const guard = () => typedComponent(BODIES.deny);
  test.for([
    ["empty", async () => new Uint8Array(), "is cut short or damaged"],
    ["cut short", async () => (await guard()).subarray(0, 900), "is cut short or damaged"],
    ["not Wasm", async () => Buffer.from("<html>Not found</html>"), "is not WebAssembly"],
    ["a library", () => parse('(module (func (export "add")))'), "made for another world"],
    [
      "for another host",
      () => parse('(module (import "env" "eval" (func)) (func (export "_start")))'),
      "it imports env.eval",
    ],
    ["of another world", () => componentOf("package t:t; world w { export greet: func(); }"), "it exports greet"],
    [
      "for a newer WIT",
      () =>
        componentOf(`package t:t; world w { export barbless:hook/handler@1.9.0; }
          package barbless:hook@1.9.0 { interface handler { handle: func(); } }`),
      "needs barbless:hook 1.9.0, newer than this release's 1.1.0. Upgrade Barbless.",
    ],
    [
      "that gives one of the host's value types another form",
      () =>
        componentOf(`package t:t; world w { use barbless:hook/types@1.0.0.{decision}; export wasi:cli/run@0.2.0; }
          ${RUN} package barbless:hook@1.0.0 { interface types { enum decision { pass, allow, ask, deny, other } } }`),
      "it imports decision from barbless:hook/types",
    ],
    [
      "that exports an interface which it imports",
      () =>
        componentOf(`package t:t; world w { import wasi:cli/exit@0.2.0; export wasi:cli/exit@0.2.0; export wasi:cli/run@0.2.0; }
          package wasi:cli@0.2.0 { interface run { run: func() -> result; } interface exit { exit: func(status: result); } }`),
      "it both imports and exports wasi:cli/exit",
    ],
    [
      "with an unknown import",
      () => commandImporting("acme:db/query", "package acme:db { interface query { all: func(); } }"),
      "it imports acme:db/query",
    ],
    [
      "that makes up a constructor for the host's files",
      () =>
        commandImporting(
          "wasi:filesystem/types@0.2.0",
          "package wasi:filesystem@0.2.0 { interface types { resource descriptor { constructor(path: string); } } }",
        ),
      "which Barbless doesn't have in that form",
    ],
    [
      "that gives a host function another type",
      () =>
        commandImporting(
          "wasi:random/random@0.2.0",
          "package wasi:random@0.2.0 { interface random { get-random-bytes: func(len: string) -> list<u8>; } }",
        ),
      "which Barbless doesn't have in that form",
    ],
  ])("%s", async ([, make, message]) => {
    const bad = saveModule(await make(), "bad");
    const config = hooksOn("PreToolUse", [wasm(bad), wasm(saveModule(await guard()))]);
    const outcome = await (await makeWorld().engine({ config })).dispatch(shellEvent("ls"));
    expect(outcome).toMatchObject({ decision: "deny", runs: [{ status: "failed" }, { status: "ok" }] });
    expect(outcome.messages).toEqual([expect.stringContaining(message)]);
    expect(outcome.messages[0]).toContain(bad);
  });
});

test("a module past the size limit is refused", async () => {
  const huge = saveModule(new Uint8Array());
  truncateSync(huge, 65 * 2 ** 20);
  const engine = await makeWorld().engine({ config: hooksOn("PreToolUse", [wasm(huge)]) });
  expect((await engine.dispatch(shellEvent("ls"))).runs[0].detail).toContain("limit of 64 MiB");
});

test("a module that is missing runs once it is there, and again as it is rebuilt", async () => {
  const world = makeWorld();
  const path = join(world.home, "guard.wasm");
  const engine = await world.engine({ config: hooksOn("PreToolUse", [wasm(path)]) });
  const dispatch = () => engine.dispatch(shellEvent("ls"));
  expect((await dispatch()).messages).toEqual([expect.stringContaining(`${path} does not exist`)]);
  for (const digit of ["1", "2"]) {
    writeFile(path, await typedComponent(`(call $say (i32.const ${digit}))`));
    await expect.poll(async () => (await dispatch()).reason, { timeout: 60_000 }).toBe(digit);
  }
});

test("a module that isn't the pinned one doesn't run", async () => {
  const pinned = wasm(await typedGuest("guard", BODIES.deny), { sha256: "0".repeat(64) });
  const outcome = await (await makeWorld().engine({ config: hooksOn("PreToolUse", [pinned]) })).dispatch(
    shellEvent("ls"),
  );
  expect(outcome).toMatchObject({ decision: "pass", messages: [expect.stringContaining("not the pinned")] });
});

describe("the cache", () => {
  async function user(cache = mkdtempSync(join(tmpdir(), "cache-"))) {
    const world = makeWorld({ XDG_CACHE_HOME: cache });
    const config = world.inHome("hooks.json", hooksOn("PreToolUse", [wasm(await typedGuest("guard", BODIES.deny))]));
    const dispatch = async () =>
      JSON.parse(
        (await world.barbless(["dispatch", "--json", "--config", config], { stdin: shellEvent("ls") })).stdout,
      );
    const entries = () => {
      // The host's signatures are read only to make bindings.
      const isUsed = (entry) => entry.isFile() && !entry.name.startsWith("host-");
      const files = readdirSync(cache, { recursive: true, withFileTypes: true }).filter(isUsed);
      return Object.fromEntries(
        files.map(({ parentPath, name }) => join(parentPath, name)).map((path) => [path, readFileSync(path)]),
      );
    };
    return { world, config, dispatch, entries };
  }

  test("spares the second load its compilation", async () => {
    const { world, config } = await user();
    const progress = [];
    for (let load = 0; load < 2; load++) {
      const engine = await world.engine({ config, onProgress: (line) => progress.push([load, line]) });
      expect((await engine.dispatch(shellEvent("ls"))).decision).toBe("deny");
    }
    expect(progress).toEqual([[0, expect.stringContaining("compiling guard")]]);
  });

  test("rebuilds each entry that is damaged", async () => {
    const { dispatch, entries } = await user();
    await dispatch();
    const whole = entries();
    const damages = [
      (bytes) => bytes.subarray(0, bytes.length >> 1),
      (bytes) => bytes.map((byte, at) => (at === bytes.length - 9 ? byte ^ 1 : byte)),
      () => "",
    ];
    expect(Object.keys(whole).length).toBeGreaterThanOrEqual(3);
    for (const [index, [path, bytes]] of Object.entries(whole).entries()) {
      writeFileSync(path, damages[index % damages.length](bytes));
      expect(await dispatch()).toMatchObject({ decision: "deny", messages: [] });
      expect(readFileSync(path).equals(bytes)).toBe(true);
    }
  });

  test("is not needed for a verdict", async () => {
    const { dispatch } = await user(writeFile(join(tmpdir(), "a-file-not-a-folder"), ""));
    expect(await dispatch()).toMatchObject({ decision: "deny", messages: [] });
  });
});

test("TypeScript hooks that import the same interfaces have the same engine and the same bindings", async () => {
  const partsOf = async (size: number) => {
    const source = `const kept = "a".repeat(${size}); export default { stop() { return kept ? undefined : undefined; } };`;
    const { skeleton, cores } = dissect(readFileSync(await buildGuest(source)));
    return { skeleton: sha256(skeleton), large: cores.filter(({ length }) => length > 100_000).map(sha256) };
  };
  const [small, large] = [await partsOf(1), await partsOf(300_000)];
  expect(large.skeleton).toBe(small.skeleton);
  expect(large.large.filter((digest) => small.large.includes(digest))).toHaveLength(1);
});

test("a damaged component is read or refused, and nothing else", async () => {
  const host = readSignatures(await hostComponent(new CompiledCache(tmpdir())));
  const random = "package wasi:random@0.2.0 { interface random { get-random-bytes: func(len: u64) -> list<u8>; } }";
  const components = [await typedComponent(""), await commandImporting("wasi:random/random@0.2.0", random)];
  const read = (binary) => {
    outline(binary);
    checkImports(dissect(binary).skeleton, host);
  };
  for (const whole of components) read(whole);

  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const property = fc.property(fc.constantFrom(...components), damage, (whole, changes) => {
    const binary = whole.slice();
    for (const [at, byte] of changes) binary[at % binary.length] = byte;
    try {
      read(binary);
    } catch (error) {
      expect(error).toBeInstanceOf(RefusedBinary);
    }
  });
  fc.assert(property, seeded(5_000));
});
