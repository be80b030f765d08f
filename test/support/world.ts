import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { createEngine } from "../../src/index.js";

export const repoFile = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Compiled hooks are cached by content, so all tests and runs share one cache. A test of the cache passes its own. */
export const SHARED_CACHE = repoFile(".cache");

/** An event that a real agent sent, such as `payload("grok/Stop")`, with some fields replaced. */
export function payload(name: string, overrides = {}) {
  return { ...JSON.parse(readFileSync(repoFile(`test/fixtures/payloads/${name}.json`), "utf8")), ...overrides };
}

/** A real PreToolUse event for a shell command. */
export function shellEvent(command: string, agent: "claude" | "grok" = "claude", overrides = {}) {
  const input = { command, description: "Run a command" };
  return agent === "grok"
    ? payload("grok/PreToolUse-run_terminal_command", { toolInput: input, tool_input: input, ...overrides })
    : payload("claude-code/PreToolUse-Bash", { tool_input: input, ...overrides });
}

/** A config with these handlers on one event. */
export function hooksOn(event: string, handlers: object[], matcher?: string) {
  return { hooks: { [event]: [{ matcher, hooks: handlers }] } };
}

/** Writes text, bytes or JSON. A text that starts with `#!` becomes executable. */
export function writeFile(path: string, content: unknown) {
  const data =
    typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, data, { mode: typeof data === "string" && data.startsWith("#!") ? 0o755 : 0o644 });
  return path;
}

/** A new user with one empty project. */
export function makeWorld(extraEnv: Record<string, string> = {}) {
  const root = mkdtempSync(join(tmpdir(), "w-"));
  const home = join(root, "home");
  const project = join(root, "project");
  mkdirSync(home);
  mkdirSync(project);
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: tmpdir(), XDG_CACHE_HOME: SHARED_CACHE, ...extraEnv };
  return {
    root,
    home,
    project,
    env,
    inHome: (path: string, content: unknown) => writeFile(join(home, path), content),
    inProject: (path: string, content: unknown) => writeFile(join(project, path), content),
    /** An engine that is closed when the test ends. It rehearses only if asked, since many tests watch its workers. */
    async engine(options = {}) {
      const engine = await createEngine({ cwd: project, env, rehearse: false, ...options });
      onTestFinished(() => engine.close());
      return engine;
    },
    /** Runs the built command. */
    barbless: (args: string[], options: RunOptions = {}) =>
      run(process.execPath, [repoFile("dist/cli.cjs"), ...args], {
        cwd: project,
        ...options,
        env: { ...env, ...options.env },
      }),
  };
}

interface RunOptions {
  stdin?: unknown;
  cwd?: string;
  env?: Record<string, string | undefined>;
}

export function run(program: string, args: string[], { stdin = "", cwd, env }: RunOptions = {}) {
  return new Promise<{ exitCode: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    const child = spawn(program, args, { cwd, env });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    child.stdin.on("error", () => {});
    child.stdin.end(typeof stdin === "string" || stdin instanceof Uint8Array ? stdin : JSON.stringify(stdin));
    child.on("error", reject).on("close", (exitCode) => resolve({ exitCode, ...output }));
  });
}
