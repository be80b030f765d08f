import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { readReply } from "../../src/agents/index.js";
import { buildGuest } from "../support/guests.js";
import { hooksOn, makeWorld, repoFile, run, shellEvent } from "../support/world.js";

// An outcome has no exit code or stdout, so they are taken on their way to the dialect.
vi.mock("../../src/agents/index.js", { spy: true });

const FIXTURES = repoFile("test/fixtures/scripts");
const SCRIPTS = readdirSync(FIXTURES).filter((name) => name !== "lib" && !name.endsWith(".json"));
const ARGS = ["--level", "high"];
const PROGRAMS = [
  ...["git symbolic-ref HEAD", "git symbolic-ref --short HEAD", "git status --porcelain -- *", "git config *"],
  ...["git rev-parse *", "git rev-parse --verify *", "git rev-parse --show-prefix", "git hash-object --stdin"],
  ...["head -n 1", "no-such-program"],
];
const LARGE = `${"const naïve = '日本語'; // padding\n".repeat(28_000)}AKIAABCDEFGHIJKLMNOP`;
// Not UTC, and with a change of the clocks.
process.env.TZ = "Australia/Adelaide";

const webhook = createServer(async (request, response) => {
  if (request.url === "/moved") return void response.writeHead(302, { location: "/here" }).end();
  const body = Buffer.concat(await request.toArray()).toString();
  const answer = [request.method, request.url, request.headers["x-kind"], body];
  response.writeHead(201, { "content-type": "application/json" }).end(JSON.stringify(answer));
});
beforeAll(() => once(webhook.listen(0, "127.0.0.1"), "listening"));
afterAll(() => void webhook.close());
// Builds side by side what the tests then find in the cache.
beforeAll(() => Promise.allSettled(SCRIPTS.map((name) => buildGuest(join(FIXTURES, name)))), 1_200_000);

function freshProject(world) {
  rmSync(world.project, { recursive: true });
  cpSync(FIXTURES, join(world.project, "hooks"), { recursive: true });
  world.inProject("notes.txt", "first\r\n\nthird ✓");
  world.inProject("README.md", "# Project");
  symlinkSync("notes.txt", join(world.project, "link.txt"));
  execFileSync("git", ["init", "-q", "-b", "main", world.project], { env: world.env });
}

function filesIn(folder: string, only = /^(?!\.git\/|hooks\/)/) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => only.test(path));
  return Object.fromEntries(files.map((path) => [path.replace(only, ""), readFileSync(join(folder, path), "utf8")]));
}

test("there are at least 25 scripts", () => expect(SCRIPTS.length).toBeGreaterThanOrEqual(25));

describe("a script gives the same exit code, stdout and files under Node and as Wasm", () => {
  test.for(SCRIPTS)("%s", async (name) => {
    const host = `127.0.0.1:${webhook.address().port}`;
    const world = makeWorld({ WEBHOOK: `http://${host}` });
    const script = join(world.project, "hooks", name);
    const commands = name === "large-event.js" ? [LARGE] : ["rm -rf ~/café", "ls"];
    const transcript_path = world.inHome("session.jsonl", '{"text":"first ✓"}\n{"text":"second"}\n');
    const events = commands.map((command) => shellEvent(command, "claude", { cwd: world.project, transcript_path }));

    freshProject(world);
    const own = join(world.root, "own");
    const folders = { HOME: join(own, "home"), TMPDIR: join(own, "tmp") };
    for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
    const env = { ...world.env, ...folders, TZ: process.env.TZ, CLAUDE_PROJECT_DIR: world.project };
    const underNode = [];
    for (const stdin of events) {
      // Node gives a child a socket for stdin, which can't be opened as /dev/stdin. A pipe can.
      const piped = ["-c", 'cat | "$@"', "sh", process.execPath, script, ...ARGS];
      const { exitCode, stdout } = await run("sh", piped, { stdin, env, cwd: world.project });
      underNode.push({ exitCode, stdout });
    }
    const expected = { replies: underNode, project: filesIn(world.project), own: filesIn(own) };

    freshProject(world);
    const grants = { read: ["**"], write: ["**"], env: ["WEBHOOK"], net: [host], exec: PROGRAMS, transcript: true };
    const handler = { type: "wasm", module: script, args: ARGS, grants, timeout: 60 };
    const engine = await world.engine({ config: hooksOn("PreToolUse", [handler]) });
    const asWasm = [];
    for (const event of events) {
      vi.mocked(readReply).mockClear();
      const outcome = await engine.dispatch(event);
      expect(readReply, JSON.stringify(outcome)).toHaveBeenCalledOnce();
      const { exitCode, stdout, stderr } = vi.mocked(readReply).mock.calls[0][1];
      if (exitCode !== underNode[asWasm.length].exitCode) console.error(stderr);
      expect(outcome.messages.join()).not.toMatch(/may not|as Wasm/);
      asWasm.push({ exitCode, stdout });
    }
    const ownFiles = filesIn(world.home, /^\.local\/share\/.*?\/(?=(home|tmp)\/)/);
    expect({ replies: asWasm, project: filesIn(world.project), own: ownFiles }).toEqual(expected);
    expect(underNode.some(({ exitCode, stdout }) => exitCode !== 0 || stdout !== "")).toBe(true);
  });
});
