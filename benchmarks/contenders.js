// What is timed. Each contender throws unless it got the expected answer, so a hook that fails can't look fast.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createEngine } from "../dist/index.js";

export const repoFile = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const CLI = repoFile("dist/cli.cjs");
export const GUARD_SCRIPT = repoFile("benchmarks/guests/guard.cjs");

/** Builds a hook once for the whole run. */
export function built(source = repoFile("examples/guard.ts")) {
  const output = resolve(`${basename(dirname(source))}-${basename(source)}.wasm`);
  if (!existsSync(output)) execFileSync(process.execPath, [CLI, "build", source, "-o", output], { stdio: "ignore" });
  return output;
}

/** Handlers that differ, so that none is dropped as a duplicate. */
export const wasmHooks = (modules) => modules.map((module, index) => ({ type: "wasm", module, name: `hook-${index}` }));

export const configOf = (hooks) => ({ hooks: { PreToolUse: [{ hooks }], PostToolUse: [{ hooks }] } });

export function saveJson(path, value) {
  mkdirSync(dirname(resolve(path)), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
  return resolve(path);
}

export function engineWith(hooks) {
  mkdirSync("project", { recursive: true });
  return createEngine({ cwd: resolve("project"), config: Array.isArray(hooks) ? configOf(hooks) : hooks });
}

export function dispatching(engine, event, { decision = "pass", runs = 1 } = {}) {
  return async () => {
    const outcome = await engine.dispatch(event);
    if (outcome.decision !== decision || outcome.runs.length !== runs || outcome.messages.length > 0) {
      throw new Error(`Expected ${decision} from ${runs} hooks: ${JSON.stringify(outcome).slice(0, 2000)}`);
    }
  };
}

/** Runs a hook as an agent does: the event on stdin, and both outputs read. */
export function spawning([program, ...args], event, expectedCode = 0, options = {}) {
  const stdin = JSON.stringify(event);
  return () =>
    new Promise((done, fail) => {
      const child = spawn(program, args, options);
      let output = "";
      child.stdout.on("data", (chunk) => (output += chunk));
      child.stderr.on("data", (chunk) => (output += chunk));
      child.stdin.on("error", () => {}).end(stdin);
      child.on("error", fail).on("close", (code) => {
        if (code === expectedCode && !output.includes("Barbless:")) done();
        else fail(new Error(`${program} ${args.join(" ")} exited with ${code}: ${output}`));
      });
    });
}

export const nodeScript = (event, expectedCode) => spawning([process.execPath, GUARD_SCRIPT], event, expectedCode);
