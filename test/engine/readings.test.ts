import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { expect, test } from "vitest";
import { decided, toolEvent } from "../agents/events.js";
import { wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, payload, repoFile } from "../support/world.js";

const script = (command: string, more = {}) => ({ type: "command", command, ...more });
const printing = (answer: object, more = {}) => script(`echo '${JSON.stringify(answer)}'`, more);
const refusing = (text: string, more = {}) => script(`grep -qF '${text}' || exit 0; echo No. >&2; exit 2`, more);
const SKILL = payload("claude-code/PreSkillShellCommand-Bash");

async function judging(matcher: string, ...handlers: object[]) {
  const world = makeWorld();
  const engine = await world.engine({ config: hooksOn("PreToolUse", handlers, matcher) });
  const judge = (name: string, input: object, agent = "claude") =>
    engine.dispatch({ ...toolEvent(agent, name, input), cwd: world.project });
  return { ...world, engine, judge };
}

test("a Bash guard stops a command of any tool, and says so once", async () => {
  const { judge } = await judging("Bash", refusing('"command":"bad'));
  for (const name of ["Monitor", "PowerShell", "Unheard", "mcp__sh__run"]) {
    expect(await judge(name, { command: "bad" })).toMatchObject({ decision: "deny", reason: "No." });
    expect(await judge(name, { command: "good" })).toMatchObject({ decision: "pass", messages: [] });
  }
  expect((await judge("Unheard", { commands: ["good", "bad 1", "bad 2"] })).reason).toBe("No.");
});

test("on a skill's command `if` holds, an ask refuses, and a lost rewrite is told", async () => {
  const asking = await judging("Bash", printing(decided("ask"), { if: "Bash(echo *)" }));
  expect((await asking.engine.respond(SKILL)).reply.exitCode).toBe(2);
  expect((await asking.engine.dispatch({ ...SKILL, tool_input: { command: "ls" } })).runs).toEqual([]);

  const rewriting = await judging("Bash", printing(decided("allow", { updatedInput: { command: "true" } })));
  const outcome = await rewriting.engine.dispatch(SKILL);
  expect(outcome).toMatchObject({ decision: "pass", messages: [expect.stringContaining("can't be carried out")] });
  expect(outcome.updatedInput).toBeUndefined();
});

test("a hook that 0.1.0 built judges a reading", async () => {
  const built = brotliDecompressSync(readFileSync(repoFile("test/released/fixtures/guard.wasm.br")));
  const { engine, judge } = await judging("Bash", wasm(makeWorld().inHome("old.wasm", built), { timeout: 60 }));
  const command = "rm -rf build";
  expect((await judge("Bash", { command })).decision).toBe("deny");
  expect((await judge("Unheard", { command })).decision).toBe("deny");
  expect((await engine.dispatch({ ...SKILL, tool_input: { command } })).decision).toBe("deny");
});

test("an allow never spreads to another tool, nor through a link", async () => {
  const { judge, project, inProject } = await judging("Read", printing(decided("allow"), { if: "Read(/docs/**)" }));
  inProject("docs/a", "");
  symlinkSync("a", join(project, "docs/near"));
  symlinkSync("../b", join(project, "docs/far"));
  const decisionOn = async (name: string, file_path: string) => (await judge(name, { file_path })).decision;
  expect([await decisionOn("Read", "docs/a"), await decisionOn("Read", "docs/near")]).toEqual(["allow", "allow"]);
  expect([await decisionOn("Read", "docs/far"), await decisionOn("Artifact", "docs/a")]).toEqual(["pass", "pass"]);
});

test("the readings are those of the input after a rewrite", async () => {
  const rewrite = printing(decided("allow", { updatedInput: { pattern: "x", glob: ".env" } }));
  const { judge } = await judging("Grep", rewrite, refusing('/.env"'));
  expect((await judge("Grep", { pattern: "x" })).decision).toBe("deny");
});

test("a hook hears of a command's folder, and doesn't start in it", async () => {
  const { judge, project, inProject } = await judging("Bash", script("{ pwd; cat; } >&2; exit 2"));
  inProject("sub/a", "");
  const [folder, event] = (await judge("run_shell_command", { command: "ls", dir_path: "sub" }, "gemini")).reason.split(
    "\n",
  );
  expect([folder, JSON.parse(event).cwd]).toEqual([project, `${project}/sub`]);
});

test("past the limit a guard has failed, whatever its `if`", async () => {
  const { judge } = await judging("Read", refusing("x", { if: "Read(.env)", onFailure: "block" }));
  const file_paths = [...Array.from({ length: 100 }, (_, index) => `a${index}`), ".env"];
  expect((await judge("Artifact", { file_paths: file_paths.slice(0, 100) })).runs).toEqual([]);
  expect(await judge("Artifact", { file_paths })).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("100"),
  });
});

test("`if` finds a file of a project that is reached through a link", async () => {
  const world = makeWorld();
  const link = join(world.root, "link");
  symlinkSync(world.project, link);
  world.inProject("packages/a/x", "");
  const engine = await world.engine({
    cwd: link,
    config: hooksOn("PostToolUse", [script("true", { if: "Edit(/src/**)" })]),
  });
  const runsOn = async (file_path: string, cwd: string) =>
    (await engine.dispatch(payload("claude-code/PostToolUse-Write", { cwd, tool_input: { file_path, content: "" } })))
      .runs.length;
  for (const cwd of [link, `${link}/packages/a`, world.project]) {
    const paths = [`${link}/src/new/a.ts`, `${world.project}/src/a.ts`, `${link}/lib/a.ts`];
    expect(await Promise.all(paths.map((path) => runsOn(path, cwd)))).toEqual([1, 1, 0]);
  }
});
