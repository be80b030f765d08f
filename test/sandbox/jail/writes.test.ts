import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, type TestContext, test } from "vitest";
import { commitFile } from "../../../src/sandbox/jail/commit-file.js";
import { buildGuest } from "../../support/guests.js";
import { eventually } from "../../support/processes.js";
import { needProgram } from "../../support/programs.js";
import { wasm } from "../../support/wat-guests.js";
import { payload, repoFile, run } from "../../support/world.js";
import { CANARY, command } from "../../trust/projects.js";
import { hasOverlays, inLayers, jailProject, PAUSE, whilePaused, withoutOverlays } from "./jailed.js";

const read = (path: string) => fs.readFileSync(path, "latin1");
/** Works in a crowded folder too, where nothing can be renamed. */
const fix = (expression: string) => `sed '${expression}' src/a.txt >/tmp/new; cat /tmp/new >src/a.txt`;

async function project(
  context: TestContext,
  handlers: object[],
  { text = "AAA BBB\n", neighbours = 0, overlays = true } = {},
) {
  const world = jailProject(context);
  const path = world.inProject("src/a.txt", Buffer.from(text, "latin1"));
  for (let index = 0; index < neighbours; index++) world.inProject(`src/${index}.js`, "");
  world.inProject("signals/none", "");
  world.inProject("hook.wasm", execGuest);
  world.hooks(handlers, "PostToolUse");
  await world.trust(true);
  const engine = await world.engine(overlays ? {} : { env: withoutOverlays(context, world) });
  const dispatch = (event = world.edited(path)) => engine.dispatch(event);
  return {
    ...world,
    path,
    runs: () => inLayers(world, "runs.log").flatMap((file) => read(file).trim().split("\n")),
    dispatch,
    /** Dispatches the edit, and acts while the hook is at its PAUSE. */
    async meanwhile(act: () => unknown, count = 1) {
      const outcome = dispatch();
      await whilePaused(world, act, count);
      return outcome;
    },
  };
}

const execGuest = fs.readFileSync(
  await buildGuest(`
    import { defineHook, exec } from "barbless/guest";
    export default defineHook({ postToolUse({ config }) { exec("sh", ["-s"], { stdin: config.script }); } });`),
);
const viaExec = (script: string) =>
  wasm("../hook.wasm", { grants: { exec: ["sh -s"] }, config: { script }, timeout: 60 });

describe.for([
  ["a command", command, 0],
  ["a command in a crowded folder", command, 301],
  ["a command in a crowded folder with no overlay", command, 301, false],
  ["a Wasm hook's program", viaExec, 0],
] as const)("%s", ([, hook, neighbours, overlays]) => {
  const fixer = (context: TestContext, script: string) => project(context, [hook(script)], { neighbours, overlays });

  test.for([
    ["appends", (path: string) => fs.appendFileSync(path, "mine\n")],
    ["saves by a rename", (path: string) => execFileSync("sed", ["-i", "$a mine", path])],
  ] as const)("keeps both changes when the user %s meanwhile", async ([, edit], context) => {
    const world = await fixer(context, `${fix("s/AAA/aaa/")}; ${PAUSE}`);
    const { messages } = await world.meanwhile(() => edit(world.path));
    expect([read(world.path), messages]).toEqual(["aaa BBB\nmine\n", [expect.stringMatching(/src\/a.txt.*merged/)]]);
    expect(fs.readdirSync(dirname(world.path))).toHaveLength(neighbours + 1);
  });

  test("gives way to the user's change of the same word, and says so", async (context) => {
    const world = await fixer(context, `${fix("s/AAA/aaa/")}; ${PAUSE}`);
    const { messages } = await world.meanwhile(() => fs.writeFileSync(world.path, "mine BBB\n"));
    expect([read(world.path), messages]).toEqual(["mine BBB\n", [expect.stringContaining("src/a.txt was not kept")]]);
  });

  test.for([
    ["is killed", "printf half >src/a.txt; kill -9 $$", "killed"],
    ["leaves a writer behind", "exec 5>src/a.txt; printf half >&5; sleep 60 >/dev/null 2>&1 &", "not finished"],
    ["makes it huge", "truncate -s 129M src/a.txt", "not kept"],
  ])("leaves the file as it was if it %s", async ([, script, why], context) => {
    const world = await fixer(context, script);
    expect((await world.dispatch()).messages.join()).toContain(why);
    expect(read(world.path)).toBe("AAA BBB\n");
  });

  test("takes turns with other fixers, and each runs once", async (context) => {
    const scripts = [fix("s/AAA/aaa/"), fix("s/BBB/bbb/"), fix("s/^/  /")].map(
      (script, index) => `echo ran${index} >>/tmp/runs.log; sleep 0.2; ${script}`,
    );
    const world = await project(
      context,
      scripts.map((script) => hook(script)),
      { text: "AAABBB\n", neighbours, overlays },
    );
    const { messages } = await world.dispatch();
    expect([read(world.path), messages]).toEqual(["  aaabbb\n", []]);
    expect(world.runs().sort()).toEqual(["ran0", "ran1", "ran2"]);
  });
});

test("fixers in different processes take turns too", async (context) => {
  const script = 'case $(cat) in *first*) E=s/AAA/aaa/ ;; *) E=s/BBB/bbb/ ;; esac; sleep 1; sed -i "$E" src/a.txt';
  const world = await project(context, [command(script)], { text: "AAABBB\n" });
  const dispatch = (session_id: string) =>
    world.barbless(["dispatch"], { stdin: { ...world.edited(world.path), session_id } });
  await Promise.all(["first", "second"].map(dispatch));
  expect(read(world.path)).toBe("aaabbb\n");
});

test("hooks that have only read so far run side by side, and their changes are merged", async (context) => {
  const fixers = ["s/AAA/aaa/", "s/BBB/bbb/"].map((each) => `grep -q AAA src/a.txt || exit 0; ${fix(each)}; ${PAUSE}`);
  const world = await project(
    context,
    fixers.map((script) => command(script)),
    { text: "clean\n" },
  );
  await world.dispatch();
  fs.writeFileSync(world.path, "AAA BBB\n");
  await world.meanwhile(
    () => expect(fs.readdirSync(join(world.home, ".local/state/barbless/jail-turns"))).toEqual([]),
    2,
  );
  expect(read(world.path)).toBe("aaa bbb\n");
});

describe.for([true, false])("while a hook runs (overlays: %s)", (overlays) => {
  const SAVE = "sed -i s/^/new/";
  test.for([
    ["saves .env by a rename", `${SAVE} .env`],
    ["saves a secret beside the edited file", `${SAVE} src/.env`],
    ["saves a deeper secret", `${SAVE} apps/web/.env`],
    ["saves the target of a secret link", `${SAVE} env/local`],
    ["makes a secret folder again", "rm -r apps/.aws; mkdir apps/.aws; cp .env apps/.aws/config"],
    ["makes a secret in the top folder", "cp .env .env.new"],
    ["makes a secret beside the edited file", "cp .env src/new.key"],
    ["makes a secret and saves it again", `cp .env src/new.key; ${SAVE} src/new.key`],
  ])("it reads nothing if the user %s", async ([, script], context) => {
    const hook = `${PAUSE}; sed -i s/AAA/aaa/ src/a.txt; grep -rh -e ${CANARY.slice(0, -1)}[c] -e ^aaa . >&2; exit 2`;
    const world = await project(context, [command(hook)], { overlays });
    for (const name of ["src/.env", "apps/web/.env", "env/local", "apps/.aws/config"]) world.inProject(name, CANARY);
    fs.symlinkSync("env/local", join(world.project, ".env.local"));
    const { reason } = await world.meanwhile(() => execFileSync("sh", ["-ec", script], { cwd: world.project }));
    expect([reason, read(world.path)]).toEqual(["aaa BBB", "aaa BBB\n"]);
  });
});

test("a secret in a crowded top folder stays hidden while the user saves it", async (context) => {
  const world = await project(context, [command(`${PAUSE}; cat .env >&2; echo plain >&2; exit 2`)]);
  for (let index = 0; index < 101; index++) world.inProject(`other-${index}`, "");
  const { reason } = await world.meanwhile(() => execFileSync("sed", ["-i", "s/^/new/", join(world.project, ".env")]));
  expect(reason).toBe("plain");
});

test("a guard that waits for its turn keeps its whole time, and doesn't wait for ever", async (context) => {
  const guard = command("echo No. >&2; exit 2", { timeout: 4 });
  const world = await project(context, [command(`${fix("s/AAA/aaa/")}; ${PAUSE}`)]);
  await world.meanwhile(async () => {
    world.hooks([guard], "PostToolUse");
    await world.trust(true);
    expect((await (await world.engine()).dispatch(world.edited(world.path))).reason).toBe("No.");
  });
  expect(read(world.path)).toBe("aaa BBB\n");
});

test("an async fixer keeps the user's edit", async (context) => {
  const world = await project(context, [command(`${fix("s/AAA/aaa/")}; ${PAUSE}`, { async: true })]);
  await world.meanwhile(() => fs.appendFileSync(world.path, "mine\n"));
  await eventually(() => expect(read(world.path)).toBe("aaa BBB\nmine\n"));
  await eventually(async () => expect((await world.dispatch(world.shell("ls"))).messages.join()).toContain("merged"));
});

test("two fixers change every file of a patch", async (context) => {
  const fixer = (edit: string) => command(`sed -i ${edit} "$(sed 's/.*"file_path":"\\([^"]*\\)".*/\\1/')"`);
  const world = await project(context, ["s/AAA/aaa/", "s/BBB/bbb/"].map(fixer));
  // Together, the folders have too many entries to be scratch ones at once.
  for (let index = 0; index < 320; index++) world.inProject(`src/${index % 2 ? "deep/" : ""}${index}.js`, "");
  const names = ["b.txt", "src/a.txt", "src/c.txt", "src/deep/-- d.txt"];
  const paths = names.map((name) => world.inProject(name, "AAABBB\n"));
  const patch = `*** Begin Patch\n${names.map((name) => `*** Add File: ${name}\n+AAABBB\n`).join("")}*** End Patch\n`;
  const event = payload("codex/PostToolUse-apply_patch", { cwd: world.project, tool_input: { command: patch } });
  expect([(await world.dispatch(event)).messages, paths.map(read)]).toEqual([[], paths.map(() => "aaabbb\n")]);
});

test("a jail that fails before the hook starts is made again, and the hook runs once", async (context) => {
  const world = await project(context, [command("echo ran >>/tmp/runs.log; sed -i s/AAA/aaa/ src/a.txt")]);
  const failOnce = `case "$*" in *--as-pid-1*) mkdir ${world.root}/failed 2>/dev/null && exit 1 ;; esac`;
  world.inHome("bin/bwrap", `#!/bin/sh\n${failOnce}\nexec ${needProgram(context, "bwrap")} "$@"`);
  const engine = await world.engine({ env: { ...world.env, PATH: `${world.home}/bin:${world.env.PATH}` } });
  expect((await engine.dispatch(world.edited(world.path))).messages).toEqual([]);
  expect(fs.existsSync(join(world.root, "failed"))).toBe(true);
  expect([read(world.path), ...world.runs()]).toEqual(["aaa BBB\n", "ran"]);
});

test.for([true, false])(
  "sed -i in a crowded folder works, or the user is told (overlays: %s)",
  async (overlays, context) => {
    const script =
      "sed -i s/AAA/aaa/ src/a.txt src/0.js 2>/dev/null; echo x 2>/dev/null >src/1.js; touch src/new; true";
    const world = await project(context, [command(script)], { neighbours: 301, overlays });
    const { messages } = await world.dispatch();
    expect([read(world.path), messages]).toEqual(
      overlays && hasOverlays
        ? ["aaa BBB\n", expect.arrayContaining([expect.stringContaining("src/1.js is held back")])]
        : ["AAA BBB\n", [expect.stringMatching(/read-only.*bubblewrap 0.11/)]],
    );
    expect([read(join(world.project, "src/1.js")), fs.readdirSync(dirname(world.path)).length]).toEqual(["", 302]);
  },
);

test.for([
  ["chmod 755 src/a.txt", 0o751, "AAA BBB\n", 1],
  ["chmod u+x src/a.txt", 0o740, "AAA BBB\n", 0],
  ["sed -i s/AAA/aaa/ src/a.txt; chmod g-r src/a.txt", 0o600, "aaa BBB\n", 0],
  ["chmod 4777 src/a.txt", 0o751, "AAA BBB\n", 1],
] as const)("of `%s`, all is kept that opens the file to nobody", async ([script, mode, text, warnings], context) => {
  const world = await project(context, [command(script)]);
  fs.chmodSync(world.path, 0o640);
  const { messages } = await world.dispatch();
  expect([fs.statSync(world.path).mode & 0o7777, read(world.path)]).toEqual([mode, text]);
  expect(messages).toEqual(Array(warnings).fill(expect.stringContaining("more permission")));
});

test("git finds the repository from the edited file's folder", async (context) => {
  const world = await project(context, [command("cd src; git status -s . >&2; exit 2")]);
  execFileSync(needProgram(context, "git"), ["init", "-q"], { cwd: world.project, env: world.env });
  expect((await world.dispatch()).reason).toBe("?? ./");
});

test("a hook that runs out of time halfway changes nothing", async (context) => {
  const world = await project(context, [
    command("trap 'exit 0' TERM; printf half >src/a.txt; sleep 60", { timeout: 1 }),
  ]);
  expect([(await world.dispatch()).runs[0].status, read(world.path)]).toEqual(["timeout", "AAA BBB\n"]);
});

test.for(["exit 1", "exit 2", "exit 128"])("a fixer that ends with %s keeps its change", async (ending, context) => {
  const world = await project(context, [command(`sed -i s/AAA/aaa/ src/a.txt; ${ending}`)]);
  await world.dispatch();
  expect(read(world.path)).toBe("aaa BBB\n");
});

test.for(["true", "ln -s /etc/passwd src/a.txt", "mkfifo src/a.txt", "mkdir src/a.txt"])(
  "a hook that removes its copy and runs %s changes nothing",
  async (script, context) => {
    const world = await project(context, [command(`rm src/a.txt; ${script}`)]);
    expect((await world.dispatch()).messages).toEqual([expect.stringContaining("other than a file")]);
    expect(read(world.path)).toBe("AAA BBB\n");
  },
);

test.for([
  ["deletes the file", "rm src/a.txt", ""],
  ["renames it", "mv src/a.txt src/b.txt", "src/b.txt"],
  ["swaps it for a link", "mv src/a.txt b.txt; ln -s ../b.txt src/a.txt", "b.txt"],
  ["swaps its folder for a link", "mv src other; ln -s other src", "other/a.txt"],
  ["gives it a hard link", "ln src/a.txt b.txt", "b.txt src/a.txt"],
])("nothing is written if the user %s meanwhile", async ([, script, left], context) => {
  const world = await project(context, [command(`sed -i s/AAA/aaa/ src/a.txt; ${PAUSE}`)]);
  const shell = (text: string) => execFileSync("sh", ["-c", text], { cwd: world.project, encoding: "utf8" });
  const { messages } = await world.meanwhile(() => shell(script));
  const found = shell("find . -type f '(' -name '*.txt' -o -name '*.draft' ')' -exec grep -H BBB {} + | sort");
  const expected = left.split(" ").map((name) => name && `./${name}:AAA BBB\n`);
  expect(found).toBe(expected.join(""));
  expect(messages).toEqual([expect.stringMatching(/not kept|read-only/)]);
});

test("any bytes come back as they are, with the file's mode and owner", async (context) => {
  const text = "AAA\r\n\0\xff\xfe\r\nwhole";
  const world = await project(context, [command("test -x src/a.txt && LC_ALL=C sed -i s/AAA/a/ src/a.txt")], { text });
  fs.chmodSync(world.path, 0o750);
  if (process.getuid() === 0) fs.chownSync(world.path, 1234, 5678);
  const { mode, uid, gid } = fs.statSync(world.path);
  await world.dispatch();
  expect(read(world.path)).toBe(text.replace("AAA", "a"));
  expect(fs.statSync(world.path)).toMatchObject({ mode, uid, gid });
});

test("a full disk leaves the file whole, and the user is told", async (context) => {
  const text = "a line of some length\n".repeat(3000);
  const world = await project(context, [command("sed -i 's/^/        /' src/a.txt")], { text });
  const dispatch = [process.execPath, repoFile("dist/cli.cjs"), "dispatch", "--json"];
  const { stdout } = await run(
    needProgram(context, "unshare"),
    ["-rm", "sh", repoFile("test/soak/on-full-disk.sh"), dirname(world.path), ...dispatch],
    { cwd: world.project, env: world.env, stdin: world.edited(world.path) },
  );
  expect(JSON.parse(stdout).messages).toEqual([expect.stringContaining("not kept, because the disk is full")]);
  expect([read(world.path), fs.readdirSync(dirname(world.path))]).toEqual([text, ["a.txt"]]);
});

test("a kill at the first sign of a commit leaves a whole file, and the next run clears its draft", async (context) => {
  const text = "AAA\n".repeat(2_000_000);
  const world = await project(context, [command("sed -i s/AAA/aaa/ src/a.txt")], { text });
  const child = spawn(process.execPath, [repoFile("dist/cli.cjs"), "dispatch"], { cwd: world.project, env: world.env });
  const watcher = fs.watch(dirname(world.path), (_, name) => name.startsWith("#") || child.kill("SIGKILL"));
  child.stdin.end(JSON.stringify(world.edited(world.path)));
  await once(child, "exit").finally(() => watcher.close());
  expect([text, text.toLowerCase()].includes(read(world.path))).toBe(true);
  await world.dispatch();
  expect([read(world.path) === text.toLowerCase(), fs.readdirSync(dirname(world.path))]).toEqual([true, ["a.txt"]]);
});

test("a file that a program is in the middle of writing is left to it", async (context) => {
  const path = jailProject(context).inProject("a.txt", "AAA\n");
  const log = fs.openSync(path, "a");
  fs.writeSync(log, "one\n");
  const commit = await commitFile(path, Buffer.from("AAA\n"), Buffer.from("aaa\n"));
  fs.writeSync(log, "two\n");
  fs.closeSync(log);
  expect([commit.result, read(path)]).toEqual(["dropped", "AAA\none\ntwo\n"]);
});
