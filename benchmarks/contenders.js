// What is timed. Each contender throws unless it got the expected answer, so a hook that fails can't look fast.
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Piscina } from "piscina";
import { createEngine } from "../dist/index.js";
import { importSource } from "./import-source.js";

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

export function engineWith(hooks, options) {
  mkdirSync("project", { recursive: true });
  return createEngine({ cwd: resolve("project"), config: Array.isArray(hooks) ? configOf(hooks) : hooks, ...options });
}

export function dispatching(engine, event, { decision = "pass", runs = 1 } = {}) {
  return async () => {
    const outcome = await engine.dispatch(event);
    if (outcome.decision !== decision || outcome.runs.length !== runs || outcome.messages.length > 0) {
      throw new Error(`Expected ${decision} from ${runs} hooks: ${JSON.stringify(outcome).slice(0, 2000)}`);
    }
  };
}

let spawner;

/** Has spawner.js run a program on an event, `together` times side by side. The contender gives the time that it took. */
export function spawning(command, event, { code = 0, together = 1, ...options } = {}) {
  const job = { command, stdin: JSON.stringify(event), options, together };
  return async () => {
    spawner ??= fork(repoFile("benchmarks/spawner.js"), { execArgv: [] });
    spawner.unref();
    spawner.channel.ref();
    spawner.send(job);
    const [{ ms, endings }] = await once(spawner, "message");
    spawner.channel.unref();
    const wrong = endings.find((ending) => ending.code !== code || ending.output.includes("Barbless:"));
    if (wrong) throw new Error(`${command.join(" ")} exited with ${wrong.code}: ${wrong.output}`);
    return ms;
  };
}

export const nodeScript = (event, options) => spawning([process.execPath, GUARD_SCRIPT], event, options);

/** A round trip to a worker that does nothing, in a pool that is set up as Barbless's are. */
export async function emptyPool() {
  const { PISCINA_OPTIONS } = await importSource("src/sandbox/pool/piscina-options.ts");
  return new Piscina({ ...PISCINA_OPTIONS, filename: repoFile("benchmarks/guests/do-nothing.js") });
}
