import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { sha256 } from "../../src/system/digest.js";
import { surveyScript } from "../../src/toolchain/survey-script.js";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";

/** Runs one of the user's own command hooks, with their opt-in. */
async function moved(world, command: string, grants = {}, fields = {}) {
  const handler = { type: "command", command, grants, timeout: 60 };
  world.inHome(".config/barbless/hooks.json", { nodeScriptsAsWasm: true, ...hooksOn("PreToolUse", [handler]) });
  const outcome = await (await world.engine()).dispatch(shellEvent("ls", "claude", { cwd: world.project, ...fields }));
  expect(outcome.runs[0].fuel, JSON.stringify(outcome)).toBeGreaterThan(0);
  return outcome;
}

describe("a script that swallows every error", () => {
  const ATTEMPTS = {
    "a module": ['require("zlib").gzipSync("a")', "It needs zlib.gzipSync"],
    "a function": ['fs.watch(".")', "It needs fs.watch"],
    "a method": ['require("crypto").createHash("md5").copy()', "It needs Hash.copy"],
    "a global": ["new WebSocket(process.argv[9])", "It needs WebSocket"],
    "a computed module": ['require("./" + event.tool_name)', "It needs the module"],
    "a locale": ['(1).toLocaleString("de-DE")', "It needs the locale de-DE"],
    "async code in eval": ['eval("(async () => { await 0; })()")', "It needs async code in eval"],
    "async code in an indirect eval": ['(0, eval)("(async function () {})()")', "It needs async code in eval"],
    "async code in the global eval": ['globalThis.eval("({ async a() {} })")', "It needs async code in eval"],
    "async code in Function": ['new Function("return async () => 1")', "It needs async code in eval"],
    "an AsyncFunction": ['(async () => {}).constructor("await 0")', "It needs async code in eval"],
    "a file's mode": ["fs.statSync(home).mode", "It needs a file's mode"],
    "a file's inode": ["fs.statSync(home).ino", "It needs a file's ino"],
    "a child's variable": ['process.env.LEVEL = "1"; execSync("date")', "a way to set LEVEL"],
    "a file": ['fs.existsSync("notes.txt")', '{"read":["notes.txt"]}'],
    "a program": ['execSync("git add .")', '{"exec":["git add ."]}'],
    "a question to git": ['execSync("git status -s")', '{"git":true}'],
    "a variable": ["process.env.TEAM", '{"env":["TEAM"]}'],
    "the transcript": ["fs.readFileSync(event.transcript_path)", '{"transcript":true}'],
    "the user's own rules": ['fs.existsSync(home + "/.claude/rules.json")', "/home/.claude/rules.json, but as Wasm"],
  };
  const QUIET = {
    "a file that the user lacks too": 'fs.existsSync(home + "/.claude/absent.json")',
    "a folder that it then makes": 'fs.existsSync(home + "/.claude") || fs.mkdirSync(home + "/.claude")',
    "a direct eval that only mentions async": `eval("({ async: event.tool_name, b: 'await' })").async === "Bash" || process.exit()`,
    "a variable that is unset": "process.env.UNSET",
  };
  // One script plays every part, so that it is built once.
  const parts = [...Object.values(ATTEMPTS).map(([code]) => code), ...Object.values(QUIET)];
  const SCRIPT = `const fs = require("fs"), { execSync } = require("child_process"), home = require("os").homedir();
    const event = JSON.parse(fs.readFileSync(0, "utf8"));
    try { [${parts.map((code) => `() => { globalThis.seen = ${code} }`)}][process.argv[2]](); } catch {}
    console.error("Still no."); process.exit(2);`;

  function attempt(code: string) {
    const world = makeWorld({ TEAM: "blue" });
    world.inProject("notes.txt", "");
    world.inHome(".claude/rules.json", "[]");
    const transcript_path = world.inHome("session.jsonl", "{}\n");
    const command = `node ${world.inHome("a.js", SCRIPT)} ${parts.indexOf(code)}`;
    return moved(world, command, { exec: ["date"] }, { transcript_path });
  }

  test.for(Object.entries(ATTEMPTS))("is reported for %s, and its verdict counts", async ([, [code, words]]) => {
    const expected = { decision: "deny", reason: "Still no.", messages: [expect.stringContaining(words)] };
    expect(await attempt(code)).toMatchObject(expected);
  });

  test.for(Object.entries(QUIET))("is not reported for %s", async ([, code]) => {
    expect(await attempt(code)).toMatchObject({ decision: "deny", messages: [] });
  });

  test("finds nothing of the user's home in a stranger's project, and only the user hears what is there", async () => {
    const world = makeWorld();
    world.inHome(".claude/rules.json", "[]");
    world.inProject("a.js", SCRIPT);
    const command = `node a.js ${parts.indexOf(ATTEMPTS["the user's own rules"][0])}`;
    world.inProject(".claude/settings.json", hooksOn("PreToolUse", [{ type: "command", command }]));
    const engine = await world.engine();
    const judge = () => engine.dispatch(shellEvent("ls", "claude", { cwd: world.project }));
    await expect.poll(async () => (await judge()).decision, { timeout: 100_000 }).toBe("deny");
    expect((await judge()).runs[0].warnings).toEqual([
      expect.stringContaining("/home/.claude/rules.json, but as Wasm"),
    ]);
  });
});

test("a script's own names under /tmp are private and last, and a real file there is told of", async () => {
  const world = makeWorld();
  const script = world.inHome(
    "a.js",
    `const fs = require("fs"), { session_id, other } = JSON.parse(fs.readFileSync(0, "utf8"));
    const file = \`/tmp/barbless-count-\${session_id}.txt\`;
    fs.appendFileSync(file, "I");
    if (other) fs.existsSync(other);
    console.error(fs.readFileSync(file, "utf8")); process.exit(2);`,
  );
  const session_id = basename(world.root);
  expect(await moved(world, `node ${script}`, {}, { session_id })).toMatchObject({ reason: "I", messages: [] });
  expect(await moved(world, `node ${script}`, {}, { session_id, other: script })).toMatchObject({
    reason: "II",
    messages: [expect.stringContaining(`It looked for ${script}`)],
  });
  expect(existsSync(`/tmp/barbless-count-${session_id}.txt`)).toBe(false);
});

describe("scripts that were commands", () => {
  // It adds its argument to a file in each folder, and denies with all that they hold.
  const NOTES = `const fs = require("fs"), os = require("os");
    const files = [os.homedir() + "/notes", os.tmpdir() + "/notes"];
    for (const file of files) fs.appendFileSync(file, process.argv[2]);
    console.error(files.map((file) => fs.readFileSync(file, "utf8")).join()); process.exit(2);`;

  test("share their home and temp folders, but not with a stranger's project or a Wasm hook", async () => {
    const world = makeWorld();
    expect((await moved(world, `node ${world.inHome("a.js", NOTES)} a`)).reason).toBe("a,a");
    expect((await moved(world, `node ${world.inHome("other/a.js", NOTES)} b`)).reason).toBe("ab,ab");

    const reasonOf = async (options) => (await (await world.engine(options)).dispatch(shellEvent("ls"))).reason;
    world.inHome(".config/barbless/hooks.json", {});
    const handler = { type: "wasm", module: join(world.home, "a.js"), args: ["c"] };
    expect(await reasonOf({ config: hooksOn("PreToolUse", [handler]) })).toBe("c,c");

    world.inProject("a.js", NOTES);
    world.inProject(".claude/settings.json", hooksOn("PreToolUse", [{ type: "command", command: "node a.js d" }]));
    const engine = await world.engine();
    const judge = () => engine.dispatch(shellEvent("ls", "claude", { cwd: world.project }));
    await expect.poll(async () => (await judge()).reason, { timeout: 100_000 }).toMatch(/\bd+,d+$/);
  });

  test("find what they stored in folders of their own", async () => {
    const world = makeWorld();
    const script = world.inHome("a.js", NOTES);
    const own = sha256(JSON.stringify(["script", script])).slice(0, 32);
    for (const name of ["home", "tmp"]) world.inHome(`.local/share/barbless/private/user/${own}/${name}/notes`, name);
    expect((await moved(world, `node ${script} 1`)).reason).toBe("home1,tmp1");
    expect((await moved(world, `node ${script} 2`)).reason).toBe("home12,tmp12");
  });
});

test("the grants that check names are enough for a TypeScript script", async () => {
  const world = makeWorld({ TEAM: "blue" });
  execFileSync("git", ["init", "-q", "-b", "main", world.project], { env: world.env });
  const script = world.inHome(
    "a.ts",
    `import { execFileSync, execSync } from "node:child_process";
    import * as fs from "node:fs";
    interface Input { cwd: string; tool_input: { command: string }; transcript_path: string }
    enum Exit { Block = 2 }
    const input: Input = JSON.parse(fs.readFileSync(0, "utf8"));
    const branch = execSync("git symbolic-ref --short HEAD 2>/dev/null | head -n 1", { encoding: "utf8" }).trim();
    fs.writeFileSync(input.cwd + "/" + input.tool_input.command, fs.readFileSync(input.transcript_path));
    const status = execFileSync("git", ["status", "--porcelain", "--", input.tool_input.command]);
    console.error(branch, process.env.TEAM, \`\${status}\`);
    process.exit(Exit.Block);`,
  );
  const command = `npx tsx ${script}`;
  world.inHome(".config/barbless/hooks.json", hooksOn("PreToolUse", [{ type: "command", command }]));
  const [{ grants }] = JSON.parse((await world.barbless(["check", "--json"])).stdout).scripts;
  expect([grants.git, grants.exec]).toEqual([true, undefined]);

  const outcome = await moved(world, command, grants, { transcript_path: world.inHome("s.jsonl", "{}\n") });
  expect(outcome).toMatchObject({ reason: "main blue ?? ls", messages: [] });
  expect(readFileSync(join(world.project, "ls"), "utf8")).toBe("{}\n");
});

test.for([
  [
    'require("child_process").execSync(`black --quiet "${process.argv[2]}"`)',
    { grants: { exec: ["black --quiet *"] } },
  ],
  ['require("child_process").execSync("ls *.md")', { grants: { exec: ["sh -c 'ls *.md'"] } }],
  ['require("child_process").execSync(`ls *.${process.argv[2]}`)', { grants: {}, computesPrograms: true }],
  ['require("child_process"); /a/.exec("text"); /b/.exec(process.argv[2])', { grants: {}, computesPrograms: false }],
  ["require(process.argv[2])", { canMove: false, whyNot: "it needs a module whose name it computes" }],
  ['import("./rules/" + process.argv[2])', { canMove: false, whyNot: "it needs a module whose name it computes" }],
])("a survey of %s", async ([text, expected]) => {
  const survey = await surveyScript(makeWorld().inHome("a.js", text));
  expect(survey).toMatchObject(expected);
  expect(survey.grants).toEqual(expected.grants);
});

test("a user's JSON that a script finds by a computed path is not built into it", async () => {
  const world = makeWorld();
  world.inHome("settings.json", { token: "canary-90d1" });
  world.inHome("a.js", 'console.log(require(require("os").homedir() + "/settings.json"));');
  expect((await world.barbless(["build", "a.js"], { cwd: world.home })).stdout).toContain("(Node script,");
  expect(readFileSync(join(world.home, "a.wasm")).includes("canary-90d1")).toBe(false);
});
