// Guests that other toolchains build from the sources in test/fixtures/languages.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { componentEmbed, componentNew, preview1AdapterCommandPath } from "@bytecodealliance/jco";
import type { TestContext } from "vitest";
import { needProgram } from "./programs.js";
import { repoFile, run, SHARED_CACHE } from "./world.js";

const source = (path: string) => repoFile(`test/fixtures/languages/${path}`);
const contentsOf = (folder: string) => readdirSync(folder).map((name) => readFileSync(join(folder, name)));
const versionOf = (name: string) => readFileSync(repoFile(`node_modules/${name}/package.json`));
const jcoAndWit = () => [versionOf("@bytecodealliance/jco"), ...contentsOf(repoFile("wit"))];

export function assemblyScriptGuest(name: string) {
  return cached(name, [versionOf("assemblyscript"), ...contentsOf(source("assemblyscript"))], (out) => {
    const options = ["-O", "--runtime", "stub", "--use", "abort=", "-o", out];
    return tool(process.execPath, [repoFile("node_modules/.bin/asc"), source(`assemblyscript/${name}.ts`), ...options]);
  });
}

export async function goGuest(context: TestContext) {
  const go = needProgram(context, "go");
  const env = { GOOS: "wasip1", GOARCH: "wasm", GOTOOLCHAIN: "local", GOCACHE: join(SHARED_CACHE, "go-build") };
  return cached("go", [await tool(go, ["version"], env), ...contentsOf(source("go"))], (out) =>
    tool(go, ["build", "-o", out, source("go/main.go")], env),
  );
}

export async function rustGuest(context: TestContext) {
  const rustc = needProgram(context, "rustc");
  const target = ["--target", "wasm32-unknown-unknown"];
  return cached("rust", [await tool(rustc, ["-V"]), ...jcoAndWit(), ...contentsOf(source("rust"))], async (out) => {
    const options = ["--edition", "2024", "--crate-type", "cdylib", "-O", "-C", "strip=symbols", "-o", out];
    await tool(rustc, [...target, ...options, source("rust/guard.rs")]);
    const core = await componentEmbed({ binary: readFileSync(out), witPath: repoFile("wit"), world: "hook" });
    writeFileSync(out, await componentNew(core, []));
  });
}

export function starlingMonkeyGuest() {
  return cached("starlingmonkey", [...jcoAndWit(), ...contentsOf(source("starlingmonkey"))], (out) =>
    jco("componentize", source("starlingmonkey/guard.js"), "--wit", repoFile("wit"), "-n", "hook", "-o", out),
  );
}

/** A Preview 1 module as a `wasi:cli/command` component, which does the same through WASI 0.2. */
export function asComponent(module: string) {
  const [core, adapter] = [readFileSync(module), readFileSync(preview1AdapterCommandPath())];
  return cached("command", [core, adapter], async (out) =>
    writeFileSync(out, await componentNew(core, [["wasi_snapshot_preview1", adapter]])),
  );
}

export const jco = (...args: string[]) => tool(process.execPath, [repoFile("node_modules/.bin/jco"), ...args]);

async function cached(name: string, inputs: (string | Buffer)[], build: (out: string) => Promise<unknown>) {
  const hash = inputs.reduce((hash, input) => hash.update(input), createHash("sha256").update(`${build}`));
  const folder = join(SHARED_CACHE, "other-languages", hash.digest("hex").slice(0, 24));
  const path = join(folder, `${name}.wasm`);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  const draft = join(folder, `draft${process.pid}.wasm`);
  await build(draft);
  renameSync(draft, path);
  return path;
}

async function tool(program: string, args: string[], env = {}) {
  const { exitCode, stdout, stderr } = await run(program, args, { env: { ...process.env, ...env } });
  if (exitCode !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stderr}`);
  return stdout;
}
