// The package as users get it. install.sh makes the two installs, in the folder that BARBLESS_INSTALLS names.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, type TestContext, test } from "vitest";
import { readyMadeNames } from "../../src/system/ready-made.js";
import { sdkFile } from "../real-agents/sdks.js";
import { skipBecause } from "../support/programs.js";
import { hooksOn, makeWorld, repoFile, run, shellEvent, writeFile } from "../support/world.js";

const AGENT = `import { claudeAgentHooks, createEngine, type Outcome } from "barbless";

async function main(): Promise<void> {
  const config = { hooks: { PreToolUse: [{ hooks: [{ type: "wasm", module: "barbless:shell-guard" }] }] } };
  const engine = await createEngine({ config, onProgress: console.log });
  for (const command of ["rm -rf /", "ls"]) {
    const outcome: Outcome = await engine.dispatch({ kind: "preToolUse", tool: { kind: "shell", command } });
    console.log(outcome.decision, outcome.runs[0]?.status);
  }
  console.log("PreToolUse" in claudeAgentHooks(engine));
  await engine.close();
}
void main();
`;

const WITH_LIBRARIES = `import { createHash } from "node:crypto";
import { EventEmitter } from "node:events";
import { basename } from "node:path";
import { Readable } from "node:stream";
import { defineHook, deny } from "barbless/guest";
import { word } from "library";

export default defineHook({
  preToolUse() {
    const url = structuredClone({ text: new URL("https://bücher.example/a/b").href }).text;
    const isStream = new Readable() instanceof EventEmitter;
    return deny([word, url, basename(url), isStream, createHash("sha256").update("").digest("hex").slice(0, 8)].join(" "));
  },
});
`;

/** A new user with an empty cache, in a new folder of the project that has installed Barbless. */
function userOf(kind: string, context: TestContext) {
  const installs = process.env.BARBLESS_INSTALLS ?? skipBecause(context, "BARBLESS_INSTALLS is not set");
  const modules = join(installs, kind, "node_modules");
  const folder = mkdtempSync(join(installs, kind, "work-"));
  context.onTestFinished(() => rmSync(folder, { recursive: true }));
  const world = makeWorld();
  const PATH = [dirname(process.execPath), join(modules, ".bin"), world.env.PATH].join(":");
  const env = { ...world.env, PATH, XDG_CACHE_HOME: undefined, npm_config_offline: "true" };
  const attempt = ([program, ...args]: string[], cwd = folder, stdin?: object) =>
    run(program, args, { cwd, env, stdin });
  const ok = async (...given: Parameters<typeof attempt>) => {
    const { exitCode, stdout, stderr } = await attempt(...given);
    expect(exitCode, stdout + stderr).toBe(0);
    return stdout;
  };
  const judge = async (handlers: object[]) => {
    const config = world.inHome("hooks.json", hooksOn("PreToolUse", handlers));
    return JSON.parse(await ok(["barbless", "dispatch", "--json", "--config", config], folder, shellEvent("rm -rf /")));
  };
  return { world, modules, folder, attempt, ok, judge };
}

const tool = (name: string) => repoFile(`node_modules/.bin/${name}`);
const STRICT = [tool("tsc"), "--ignoreConfig", "--strict", "--module", "nodenext"];
const BUNDLE = [tool("esbuild"), "agent.ts", "--bundle", "--platform=node"];

describe.for(["tarball", "git"])("installed from a %s", (kind) => {
  test("it takes at most 75 MB, and has the licences of what it bundles", async (context) => {
    const { modules, ok } = userOf(kind, context);
    expect(Number.parseInt(await ok(["du", "-sk", modules]), 10) * 1024).toBeLessThanOrEqual(75e6);
    const notices = readFileSync(join(modules, "barbless/dist/THIRD-PARTY-LICENSES.txt"), "utf8");
    for (const name of ["@bytecodealliance/jco-transpile", "openai", "@anthropic-ai/sdk", "zod", "minipass"]) {
      expect(notices).toMatch(new RegExp(`^${name} \\d`, "m"));
    }
    expect(notices).toMatch(/^whatwg-url .*in hooks\n=+\n\nThe MIT License/m);
  });

  test("a new hook installs a library with no registry, passes its types and cases, and denies", async (context) => {
    const { folder, ok, judge } = userOf(kind, context);
    const hook = join(folder, "x");
    await ok(["barbless", "new", "x"]);
    writeFile(join(folder, "library/package.json"), { name: "library", version: "1.0.0", type: "module" });
    writeFile(join(folder, "library/index.js"), 'export const word = "Found";');
    await ok(["npm", "install", "../library"], hook);
    await ok([tool("tsc")], hook);
    expect(await ok(["npx", "barbless", "test"], hook)).toContain("2 passed, 0 failed");
    const unitTest = 'import("barbless/guest").then(({ callHook }) => console.log(typeof callHook))';
    expect(await ok(["node", "--eval", unitTest], hook)).toBe("function\n");

    const module = writeFile(join(hook, "hook.ts"), WITH_LIBRARIES);
    const reason = "Found https://xn--bcher-kva.example/a/b b true e3b0c442";
    expect(await judge([{ type: "wasm", module }])).toMatchObject({ decision: "deny", reason, messages: [] });
  });

  test("a strict TypeScript agent, bundled both ways, denies with nothing to compile", async (context) => {
    const { folder, ok, attempt } = userOf(kind, context);
    writeFile(join(folder, "agent.ts"), AGENT);
    await ok([...STRICT, "--noEmit", "agent.ts"]);
    for (const flags of [["--outfile=a.cjs"], ["--outfile=a.mjs", "--format=esm"], ["--outfile=b.cjs", "--minify"]]) {
      expect(await attempt([...BUNDLE, ...flags, "--log-level=warning"])).toMatchObject({ exitCode: 0, stderr: "" });
      expect(await ok(["node", flags[0].replace("--outfile=", "")])).toBe("deny ok\npass ok\ntrue\n");
    }
  });

  test("the adapters fit the real SDKs' types and stop a tool, bundled or not", async (context) => {
    const { folder, ok } = userOf(kind, context);
    mkdirSync(join(folder, "node_modules"));
    for (const name of ["ai", "@openai", "@types", "zod"]) {
      symlinkSync(sdkFile(context, name), join(folder, "node_modules", name));
    }
    cpSync(repoFile("test/fixtures/embedders/sdk-agents.ts"), join(folder, "agent.mts"));
    await ok([...STRICT, "--target", "es2022", "--types", "node", "--skipLibCheck", "agent.mts"]);
    await ok([tool("esbuild"), "agent.mts", "--bundle", "--platform=node", "--target=node20", "--outfile=agent.cjs"]);
    for (const file of ["agent.mjs", "agent.cjs"]) expect(await ok(["node", file])).toBe("ai ran ls\nagents ran ls\n");
  });
});

test("a misspelled event doesn't compile, and `await using` closes an engine", async (context) => {
  const { folder, ok } = userOf("tarball", context);
  cpSync(repoFile("test/fixtures/embedders/typed-events.ts"), join(folder, "a.mts"));
  await ok([...STRICT, "--target", "es2022", "--exactOptionalPropertyTypes", "a.mts"]);
  const program = `const engine = await (await import("./a.mjs")).disposed();
    await engine.dispatch({ kind: "stop" }).catch((error) => console.log(error.message));`;
  expect(await ok(["node", "--input-type=module", "--eval", program])).toContain("The engine is closed.");
});

test("every ready-made hook is compiled, for an untrusted project too, and the engine ships once", async (context) => {
  const { world, modules, folder, ok } = userOf("tarball", context);
  const handlers = readyMadeNames().map((name) => ({ type: "wasm", module: `barbless:${name}` }));
  world.inProject(".barbless/hooks.json", hooksOn("Notification", handlers));
  const program = `import { createEngine } from "barbless";
    const engine = await createEngine({ cwd: process.argv[2], project: process.argv[2], onProgress: console.log });
    const { runs } = await engine.dispatch({ kind: "notification", notificationType: "idle", message: "" });
    console.log(runs.filter(({ status }) => status === "ok").length);`;
  expect(await ok(["node", writeFile(join(folder, "a.mjs"), program), world.project])).toBe(`${handlers.length}\n`);

  // Each hook has a large module of its own, with its data.
  const compiled = join(modules, "barbless/dist/compiled");
  const large = readdirSync(compiled).filter((name) => readFileSync(join(compiled, name)).length > 150_000);
  expect(large).toHaveLength(handlers.length + 1);
});

test("a bundle that lacks the package, or a part of it, gets no engine", async (context) => {
  const { world, modules, folder, ok, attempt } = userOf("tarball", context);
  writeFile(join(folder, "agent.ts"), AGENT);
  const [esm, cjs] = ["a.mjs", "a.cjs"].map((name) => join(world.root, "app", name));
  await ok([...BUNDLE, `--outfile=${esm}`, "--format=esm"]);
  await ok([...BUNDLE, `--outfile=${cjs}`]);
  const expectRefusal = async (cause: string) => {
    // The working directory has a Barbless, which must not count: it may be a stranger's repository.
    for (const bundle of [esm, cjs]) {
      const { exitCode, stdout, stderr } = await attempt(["node", bundle]);
      expect([exitCode, stdout]).toEqual([1, ""]);
      expect(stderr).toMatch(new RegExp(`Error: Barbless can't find the files .*${cause}`));
    }
  };
  await expectRefusal("Cannot find package 'barbless'");

  const beside = join(world.root, "app/node_modules");
  cpSync(join(modules, "barbless"), join(beside, "barbless"), { recursive: true });
  await expectRefusal("piscina");
  // This is the least that docs/embedding.md says to ship.
  symlinkSync(join(modules, "piscina"), join(beside, "piscina"));
  expect(await ok(["node", cjs])).toBe("deny ok\npass ok\ntrue\n");
  rmSync(join(beside, "barbless/dist/worker.cjs"));
  await expectRefusal("worker.cjs is missing");
});
