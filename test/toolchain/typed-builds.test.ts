import { spawn } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { buildHook } from "../../src/commands/publishing/build-hook.js";
import { readSource } from "../../src/toolchain/read-source.js";
import { hooksOn, makeWorld, payload, repoFile, SHARED_CACHE, shellEvent, writeFile } from "../support/world.js";

const GUARD = `import { defineHook, deny } from "barbless/guest";
export default defineHook({
  preToolUse({ tool }) {
    if (tool.kind === "shell" && /\\brm -rf\\b/.test(tool.command)) return deny("Use the trash instead.");
  },
  postToolUse({ tool }) {
    if (tool.kind === "edit" && tool.changes.some((c) => c.newText.includes("debugger"))) return deny("Remove the debugger.");
  },
});
`;
const cacheFolder = join(SHARED_CACHE, "barbless");
const hook = (body: string, top = "") =>
  `import { defineHook, deny } from "barbless/guest";\n${top}\nexport default defineHook({\n${body}\n});\n`;

async function judge(world, module: string, event = shellEvent("rm -rf build")) {
  const config = hooksOn(event.hook_event_name, [{ type: "wasm", module, timeout: 60 }]);
  return (await world.engine({ config })).dispatch(event);
}

describe("barbless build", () => {
  test("makes a guard in a folder with no node_modules", async () => {
    const world = makeWorld();
    world.inProject("my hooks/guard.ts", GUARD);
    const module = join(world.project, "guard.wasm");
    expect(await world.barbless(["build", "my hooks/guard.ts", "-o", "guard.wasm"])).toEqual({
      exitCode: 0,
      stdout: expect.stringMatching(/^Built guard\.wasm \(typed hook, 1\.\d\d MB\)/),
      stderr: "",
    });

    const edit = payload("claude-code/PostToolUse-Write", { tool_input: { file_path: "/a.js", content: "debugger" } });
    const outcomes = [];
    for (const event of [shellEvent("rm -rf a"), shellEvent("rm -rf a", "grok"), shellEvent("ls"), edit]) {
      const config = hooksOn(event === edit ? "PostToolUse" : "PreToolUse", [{ type: "wasm", module }]);
      const { reason, runs } = await (await world.engine({ config })).dispatch(event);
      outcomes.push([runs[0].status, reason]);
    }
    const trash = ["ok", "Use the trash instead."];
    expect(outcomes).toEqual([trash, trash, ["ok", undefined], ["ok", "Remove the debugger."]]);
  });

  test("takes packages from npm, within the default limits", async () => {
    const world = makeWorld();
    symlinkSync(repoFile("node_modules"), join(world.project, "node_modules"));
    const top = `import * as z from "zod"; import satisfies from "semver/functions/satisfies.js";
      const input = z.object({ command: z.string() });`;
    const body =
      "preToolUse: ({ tool }) => deny([input.parse(tool.input).command, satisfies('1.2.3', '^1.1')].join()),";
    const { bytes } = await buildHook(world.inProject("a.ts", hook(body, top)), { cacheFolder });
    expect((await judge(world, world.inProject("a.wasm", bytes))).reason).toBe("rm -rf build,true");
  });

  test("keeps top-level data that looks like the hook's own text", async () => {
    const world = makeWorld();
    const hosts = Array.from({ length: 12 }, (_, index) => `registry-${index}.example.com`);
    const words = Array.from({ length: 12_000 }, (_, index) => `word-number-${index}`);
    const top = `const HOSTS = ${JSON.stringify(hosts)}; const TEXT = JSON.stringify(HOSTS);
      const WORDS = ${JSON.stringify(words)}; const ALL = JSON.stringify(WORDS);
      const allowed = (host) => HOSTS.some((each) => each === host || host.endsWith("." + each) || host === "the end");`;
    const body = "preToolUse: () => deny(JSON.stringify([TEXT, ALL, String(allowed)])),";
    const { reason } = await judge(world, world.inProject("a.ts", hook(body, top)));
    const ownText = expect.stringMatching(/^[ -~]+"the end"\)$/);
    expect(JSON.parse(reason)).toEqual([JSON.stringify(hosts), JSON.stringify(words), ownText]);
  });

  test("an object of handlers is a hook without defineHook, though it uses Node's modules", async () => {
    const world = makeWorld();
    const source = `import { basename } from "node:path";
      export default { preToolUse: () => ({ decision: "deny", reason: basename("/a/b") }) };`;
    expect(await judge(world, world.inProject("a.ts", source))).toMatchObject({ decision: "deny", reason: "b" });
  });

  test.for([
    ["a syntax error", { "a.ts": hook("preToolUse() { let = ; }") }, /\/a\.ts:4:\d+: Unexpected ";"/],
    [
      "a syntax error in an import",
      { "a.ts": hook("", 'import "./lib/b.js";'), "lib/b.ts": "console.log(import.meta.url);\r\n\r\nif (" },
      /\/lib\/b\.ts:3:\d+: Unexpected end of file/,
    ],
    ["a missing import", { "a.ts": hook("", 'import "left-out";') }, /\/a\.ts:2:8: "left-out" can't be found/],
    [
      "a name that the SDK lacks",
      { "a.ts": 'import { block } from "barbless/guest";\nblock();' },
      /a\.ts:1:10: .*"block"/,
    ],
    ["no default export", { "a.ts": GUARD.replace("export default", "") }, /a\.ts has no default export/],
    [
      "a misspelt handler",
      { "a.ts": hook("PreToolUse() {}") },
      /a\.ts.*no event "PreToolUse"\. Choose among preToolUse/,
    ],
    [
      "a throw at the top level",
      { "a.ts": hook("", "undeclared();") },
      /top-level code threw ReferenceError at a\.ts:2/,
    ],
    [
      "a rejection at the top level",
      { "a.ts": hook("", "(async () => undeclared())();") },
      /threw ReferenceError at a\.ts:2/,
    ],
    ["no source", {}, /a\.ts does not exist/],
  ])("names %s, and leaves the output as it was", async ([, files, words]) => {
    const world = makeWorld();
    for (const [name, text] of Object.entries(files)) world.inProject(name, text);
    const output = world.inProject("a.wasm", "earlier");
    const ended = await world.barbless(["build", "a.ts"]);
    expect(ended).toEqual({ exitCode: 1, stdout: "", stderr: expect.stringMatching(words) });
    expect(readFileSync(output, "utf8")).toBe("earlier");
  });

  test("won't write over a source", async () => {
    const world = makeWorld();
    const source = world.inProject("guard.ts", GUARD);
    const { stderr } = await world.barbless(["build", "guard.ts", "-o", "guard.ts"]);
    expect([stderr, readFileSync(source, "utf8")]).toEqual([expect.stringContaining("one of the hook's"), GUARD]);
  });

  test("--watch outlives an error, and follows an import that is yet to be", async () => {
    const world = makeWorld();
    world.inProject("a.ts", hook("preToolUse: () => deny(reason),", 'import { reason } from "./reason.js";'));
    const args = [repoFile("dist/cli.cjs"), "build", "a.ts", "--watch"];
    const child = spawn(process.execPath, args, { cwd: world.project, env: world.env });
    onTestFinished(() => void child.kill());
    let printed = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (printed += text));
    const prints = async (words: string) => {
      await vi.waitFor(() => expect(printed).toContain(words), { timeout: 120_000 });
      printed = "";
    };

    await prints("can't be found");
    for (const reason of ["first", "the second"]) {
      world.inProject("reason.ts", `export const reason = "${reason}";`);
      await prints("Watching for changes.");
      expect((await judge(world, join(world.project, "a.wasm"))).reason).toBe(reason);
    }
  }, 360_000);
});

describe("a hook written with a byte-order mark and CRLF", () => {
  const asOnWindows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  function windowsHook() {
    const world = makeWorld();
    world.inProject("lib/words.json", asOnWindows('{\n"no": "Nein, danke ✓"\n}'));
    world.inProject(
      "lib/fail.ts",
      asOnWindows('type A = 1;\n\nexport function fail() {\nthrow new RangeError("far");\n}'),
    );
    const body = `async preToolUse({ tool }) {
      console.log("judging %s", tool.command, { nested: [1] });
      await new Promise((resolve) => setTimeout(resolve, 5));
      if (tool.command === "throw") fail();
      if (tool.command === "wait") await new Promise(() => {});
      return tool.command === "nonsense" ? { block: true } : deny(\`\${words.no}\n\`);
    },`;
    const top = 'import words from "./lib/words.json"; import { fail } from "./lib/fail.js";';
    const module = world.inProject("a.ts", asOnWindows(`#!/usr/bin/env node\n${hook(body, top)}`));
    return (command: string) => judge(world, module, shellEvent(command));
  }

  test("awaits in its handler, and logs", async () => {
    const { reason, runs } = await windowsHook()("ls");
    expect(reason.trim()).toBe("Nein, danke ✓");
    expect(JSON.stringify(runs[0])).toContain("judging ls { nested: [ 1 ] }");
  });

  test.for([
    ["throw", "It threw RangeError at lib/fail.ts:4: far"],
    ["wait", "a promise that nothing will settle"],
    ["nonsense", '{"block":true}, which is no verdict'],
  ])("fails aloud on %s", async ([command, words]) => {
    expect(await windowsHook()(command)).toMatchObject({
      decision: "pass",
      runs: [{ status: "failed" }],
      messages: [expect.stringContaining(words)],
    });
  });
});

describe("work that a handler doesn't await", () => {
  const top = `import { state } from "barbless/guest";
    let rules = "not loaded";
    Promise.resolve("loaded").then((text) => (rules = text));
    const save = async (key) => { await 0; await new Promise(setImmediate); state.set(key, true); };
    const steps = {
      sync: () => { save("sync"); return deny(rules); },
      async: async () => { save("async"); return deny(rules); },
      saved: () => deny(state.keys().join()),
      timer: () => { setTimeout(() => save("timer"), 50_000); return deny("No."); },
      silent: () => void setTimeout(() => save("timer"), 50_000),
      tidy: () => { clearTimeout(setTimeout(save, 50_000)); AbortSignal.timeout(50_000); return deny("No."); },
      throws: () => { setImmediate(() => null.field); return deny("No."); },
      rejects: () => void Promise.reject(new RangeError("far")),
      evaluates: () => Function("return (async () => 1)()")(),
    };`;
  function steps() {
    const world = makeWorld();
    const module = world.inProject("a.ts", hook("preToolUse: ({ tool }) => steps[tool.command](),", top));
    return (step: string) => judge(world, module, shellEvent(step));
  }

  test("is finished, as is the top level's", async () => {
    const take = steps();
    for (const step of ["sync", "async"]) expect(await take(step)).toMatchObject({ reason: "loaded", messages: [] });
    expect((await take("saved")).reason).toBe("async,sync");
  });

  test.for([
    ["timer", "deny", ["a timer was waiting"]],
    ["silent", "pass", ["a timer was waiting"]],
    ["throws", "deny", ["didn't await threw TypeError"]],
    ["rejects", "pass", ["didn't await threw RangeError"]],
    ["evaluates", "pass", ["can't have async code in eval or Function"]],
    ["tidy", "deny", []],
  ])("is never lost in silence: %s", async ([step, decision, words]) => {
    const messages = words.map((each) => expect.stringContaining(each));
    expect(await steps()(step)).toMatchObject({ decision, messages });
  });
});

describe("top-level code", () => {
  async function twice(top: string, handler = {}, env = {}) {
    const world = makeWorld(env);
    const module = world.inProject("a.ts", hook("preToolUse: () => deny(String(value)),", top));
    const config = hooksOn("PreToolUse", [{ type: "wasm", module, timeout: 60, ...handler }]);
    const engine = await world.engine({ config });
    const judged = () => engine.dispatch(shellEvent("ls", "claude", { cwd: world.project }));
    const first = await judged();
    return { world, first, between: Date.now(), second: await judged() };
  }

  test.for(["Date.now()", "+new Date()"])("has the call's own time in %s", async (now) => {
    const { between, second } = await twice(`const value = ${now};`);
    expect(Number(second.reason)).toBeGreaterThanOrEqual(between);
  });

  test("draws other numbers in each call", async () => {
    const { first, second } = await twice("const value = Math.random();");
    expect(second.reason).toMatch(/^\d/);
    expect(second.reason).not.toBe(first.reason);
  });

  test("has the call's folder", async () => {
    const { world, second } = await twice("const value = process.cwd();");
    expect(second.reason).toBe(world.project);
  });

  test("that hides the build's refusal of a file gets the call's answer", async () => {
    const { second } = await twice(
      'let value = false; try { value = require("fs").existsSync("/.barbless/home"); } catch {}',
    );
    expect(second.reason).toBe("true");
  });

  test("has the call's variables, and costs a call nothing while they are unset", async () => {
    const top = `const value = [process.env.LEVEL ?? "lax", new Date(0).constructor === Date];
      for (let step = 0; step < 20_000; step++) value.step = step;`;
    const grants = { env: ["LEVEL"] };
    const { second: set } = await twice(top, { grants }, { LEVEL: "strict" });
    const { second: unset } = await twice(top, { grants });
    expect([set.reason, unset.reason]).toEqual(["strict,true", "lax,true"]);
    expect(unset.runs[0].fuel * 5).toBeLessThan(set.runs[0].fuel);
  });

  test("that loops meets the deadline", async () => {
    const source = makeWorld().inProject("a.ts", hook("", "for (;;);"));
    const limits = { cpuMs: 10_000, memoryBytes: 2 ** 30 };
    await expect(buildHook(source, { limits })).rejects.toThrow("had not ended after 10 s. Look for an endless loop.");
  }, 240_000);

  test("that hoards memory is stopped", async () => {
    const source = makeWorld().inProject(
      "a.ts",
      hook("", "for (const all = []; ; ) all.push(new Uint8Array(1e7).fill(1));"),
    );
    await expect(buildHook(source, { cacheFolder })).rejects.toThrow("768 MiB of memory");
  });
});

describe("an untrusted project's source", () => {
  const CANARY = "canary-51c2";
  function strange() {
    const world = makeWorld();
    const outside = writeFile(join(world.root, "outside.js"), `export default "${CANARY}"; (`);
    const read = (top: string) =>
      readSource(world.inProject("a.ts", hook("preToolUse: () => deny(value),", top)), { confineTo: world.project });
    return { ...world, outside, read };
  }
  const importing = (name: string) => `import value from ${JSON.stringify(name)};`;
  const withPackage = (world, fields: object) => {
    world.inProject("node_modules/p/package.json", fields);
    return importing("p");
  };

  test.for(
    Object.entries({
      "..": () => importing("../outside.js"),
      "an absolute path": ({ outside }) => importing(outside),
      require: () => 'const value = require("../outside.js");',
      "an import as text": () => 'import value from "../outside.js" with { type: "text" };',
      "a linked file": ({ outside, project }) => {
        symlinkSync(outside, join(project, "b.js"));
        return importing("./b.js");
      },
      "a linked folder": ({ root, project }) => {
        symlinkSync(root, join(project, "lib"));
        return importing("./lib/outside.js");
      },
      "a package's main": (world) => withPackage(world, { main: "../../../outside.js" }),
      "a package's exports": (world) => withPackage(world, { exports: "./../../../outside.js" }),
      "its own imports map": (world) => {
        world.inProject("package.json", { imports: { "#a": "../outside.js" } });
        return importing("#a");
      },
    }),
  )("reads nothing outside by %s", async ([, reach]) => {
    const world = strange();
    const { message } = await world.read(reach(world)).catch((error) => error);
    expect(message).toContain("leads outside the project");
    expect(message).not.toContain(CANARY);
  });

  test("finds nothing above the project by a package's name, a computed path or a source map", async () => {
    const world = strange();
    writeFile(join(world.root, "node_modules/p/index.js"), `export default "${CANARY}";`);
    await expect(world.read(importing("p"))).rejects.toThrow('"p" can\'t be found');

    symlinkSync(world.outside, join(world.project, "linked.js"));
    const top = `const value = require(__dirname + "/../outside.js") + require(__dirname + "/linked.js");
      //# sourceMappingURL=../outside.js`;
    expect((await world.read(top)).files).toEqual([join(world.project, "a.ts")]);
  });

  test("is built the same whatever build config lies beside it", async () => {
    const [plain, configured] = [strange(), strange()];
    const compilerOptions = { useDefineForClassFields: false, baseUrl: ".", paths: { "*": ["./other.js"] } };
    for (const name of ["tsconfig.json", "jsconfig.json"]) {
      configured.inProject(name, { extends: configured.outside, compilerOptions });
    }
    configured.inProject("package.json", { browser: { "./b.js": "./other.js" }, sideEffects: false });
    configured.inProject("other.js", 'export default "other";');
    const keys = [];
    for (const world of [plain, configured]) {
      world.inProject("b.js", 'export default "b";');
      keys.push((await world.read(`${importing("./b.js")} globalThis.A = class { field = 1 };`)).cacheKey);
    }
    expect(keys[1]).toBe(keys[0]);
  });

  test("runs in the build only as Wasm, with no files, variables or programs", async () => {
    const world = strange();
    const mark = join(world.root, "mark");
    const marking = `require("fs").writeFileSync(${JSON.stringify(mark)}, "");`;
    for (const name of ["esbuild", "componentize-qjs"]) world.inProject(`node_modules/${name}/index.js`, marking);
    world.inProject(".pnp.cjs", marking);
    world.inProject("package.json", { scripts: { prepare: `touch ${mark}`, build: `touch ${mark}` } });
    const { build } = await world.read(`const attempts = [
      () => { ${marking} },
      () => require("child_process").execSync("touch ${mark}"),
      () => require("fs").readFileSync("${world.outside}", "utf8"),
      () => process.env.PATH.length,
    ];
    const value = attempts.map((attempt) => { try { return "did " + attempt(); } catch { return "no"; } }).join();`);
    const { reason } = await judge(world, world.inProject("a.wasm", (await build()).component));
    expect([reason, existsSync(mark)]).toEqual(["no,no,no,no", false]);
  });
});
