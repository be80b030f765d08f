import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { needProgram } from "../../support/programs.js";
import { writeFile } from "../../support/world.js";
import { CANARY, command } from "../../trust/projects.js";
import { hasOverlays, inLayers, jailWith, PAUSE, python, runJailed, scripted, whilePaused } from "./jailed.js";

const read = (path: string) => fs.readFileSync(path, "utf8");

describe.for([true, false])("the layer (overlays: %s)", (overlays) => {
  test("a guard that first appends to its log still blocks, and the user hears once where the log is", async (context) => {
    needProgram(context, "python3");
    const world = jailWith(context, overlays);
    const script = python(`
import json, pathlib
log = pathlib.Path("logs/a.json")
log.parent.mkdir(exist_ok=True)
calls = json.loads(log.read_text()) if log.exists() else []
log.write_text(json.dumps([*calls, 1]))
print(len(calls))`);
    const first = await runJailed(world, script);
    expect(first).toMatchObject({ reason: "0\ndone", messages: { 0: expect.stringContaining('"write":["logs/**"]') } });
    expect(first.messages[0]).toContain(dirname(dirname(inLayers(world, "a.json")[0])));
    const later = await runJailed(world, script, { event: { ...world.shell("ls"), session_id: "later" } });
    expect(later).toMatchObject({ reason: "1\ndone", messages: [] });
    expect(fs.existsSync(join(world.project, "logs"))).toBe(false);
  });

  test("what is written, linked or removed stays so, and no real file changes", async (context) => {
    const world = await scripted(context, overlays);
    world.sh("mkdir .claude; echo real | tee a.txt .claude/marker > .claude/count");
    const before = world.sh("find . -printf '%p %s %T@\\n'");
    await world.run(`echo more >> a.txt; rm .claude/marker; echo 1 > .claude/count; ln -s a.txt link; touch -d 2020-01-01 old
      mkdir -p .claude/state/deep /tmp/d ~/d; echo x | tee .claude/state/deep/x /tmp/d/x ~/d/x; mkdir /tmp/lock`);
    expect(await world.said("cat link .claude/count .claude/state/deep/x; ls .claude; date -r old +%Y")).toBe(
      "real\nmore\n1\nx\ncount\nstate\n2020",
    );
    await world.run("rm -r /tmp/d link; mkdir /tmp/d; touch /tmp/d/y; rmdir /tmp/lock; chmod 700 ~/d; touch ~/d/y");
    expect(await world.said("ls /tmp/d/* ~/d/* link /tmp/lock 2>/dev/null")).toBe(
      [`${world.home}/d/x`, `${world.home}/d/y`, "/tmp/d/y"].sort().join("\n"),
    );
    expect(world.sh("find . -printf '%p %s %T@\\n'")).toBe(before);
    expect(fs.existsSync(join(world.home, "d"))).toBe(false);
  });

  test("it never hides the user's newer file, nor brings back one that the user removed", async (context) => {
    const world = await scripted(context, overlays);
    world.sh("mkdir logs; for f in saved renamed deleted removed logs/a; do echo old > $f; done");
    await world.run(
      "for f in saved renamed deleted made logs/a logs/b; do echo hook > $f; done; rm removed; ln -s x link",
    );
    world.sh("for f in saved made removed link; do echo new > $f; done; sed -i s/old/new/ renamed; rm -r deleted logs");
    expect(await world.said("cat saved renamed made removed link; ls -d deleted logs 2>/dev/null")).toBe(
      "new\nnew\nnew\nnew\nnew",
    );
    const running = world.run(`echo hook > saved; ${PAUSE}`);
    await whilePaused(world, () => world.sh("echo newest > saved"));
    await running;
    expect(await world.said("cat saved")).toBe("newest");
  });

  test("hooks share it, count without losing a call, and lose no line of a log", async (context) => {
    const world = jailWith(context, overlays);
    const logs = [1, 2, 3].map((n) => command(`mkdir -p logs; echo ${n} $(date +%N) >> logs/all.jsonl`));
    const counter = command("n=$(cat /tmp/n 2>/dev/null || echo 0); echo $((n + 1)) > /tmp/n");
    world.hooks([...logs, counter]);
    await world.trust(true);
    const engine = await world.engine();
    await Promise.all([1, 2, 3].map(() => engine.dispatch(world.shell("ls"))));
    expect((await runJailed(world, "cat /tmp/n; wc -l < logs/all.jsonl")).reason).toBe("3\n9\ndone");
  });

  test("runs at the same time that add the very same line to a log lose none", async (context) => {
    const world = await scripted(context, overlays);
    await world.run("echo call >> calls.log");
    const running = [1, 2, 3].map(() => world.run(`echo call >> calls.log; ${PAUSE}`));
    await whilePaused(world, () => {}, 3);
    await Promise.all(running);
    expect(await world.said("wc -l < calls.log")).toBe("4");
  });

  test("a link that it leaves can neither hold Barbless up nor keep the next hook from starting", async (context) => {
    const world = await scripted(context, overlays);
    world.repository();
    await world.run("mkfifo .git/pipe; ln -sf pipe .git/index");
    await world.run(`ln -s "$(head -c 4000 /dev/zero | tr '\\0' '\\377')" /tmp/long`);
    expect(await world.said("git ls-files")).toBe("a.txt");
  });

  test("what lasts in the place of a project's link tells nothing of where that led", async (context) => {
    const world = await scripted(context, overlays);
    fs.symlinkSync(world.home, join(world.project, "docs"));
    await world.run("rm docs; mkdir docs; touch docs/.ssh docs/.absent");
    expect(await world.said("ls -A docs")).toBe(".absent\n.ssh");
  });

  test("a hook with other grants finds nothing that one without them left", async (context) => {
    const world = jailWith(context, overlays);
    await runJailed(world, "echo planted | tee lib.sh ~/lib.sh /tmp/lib.sh");
    const handler = { grants: { allow: true } };
    expect((await runJailed(world, "cat lib.sh ~/lib.sh /tmp/lib.sh 2>/dev/null", { handler })).reason).toBe("done");
  });

  test("files under .git last, while staging is held back and told", async (context) => {
    const world = await scripted(context, overlays);
    world.repository();
    world.sh("touch a.txt");
    const asked = await world.run("git status -s a.txt; git diff; flock .git/hook.lock true");
    expect(asked).toMatchObject({ reason: "done", messages: [] });
    await world.run("mkdir .git/guard; echo 1 > .git/guard/count");
    world.sh("echo two >> a.txt; git commit -qam second; echo three >> a.txt");
    const staged = await world.run("git add a.txt; git status -s a.txt; cat .git/guard/count");
    expect(staged).toMatchObject({ reason: "M  a.txt\n1\ndone", messages: [expect.stringContaining("It staged")] });
    expect([await world.said("git status -s a.txt"), world.sh("git status -s a.txt")]).toEqual([
      "M a.txt",
      " M a.txt\n",
    ]);
  });

  test("a backup is held back and told once, and the grant that is named makes it real", async (context) => {
    const world = jailWith(context, overlays);
    world.inProject("a.txt", "one\n");
    const script = "mkdir -p backups/today; cp a.txt backups/today/$(date +%N)";
    const { messages } = await runJailed(world, script);
    expect((await runJailed(world, script)).messages).toEqual([]);
    const grants = JSON.parse(/"grants": (.*?}),/.exec(messages.join())[1]);
    expect((await runJailed(world, script, { handler: { grants } })).messages).toEqual([]);
    const folder = join(world.project, "backups/today");
    expect(fs.readdirSync(folder).map((name) => read(join(folder, name)))).toEqual(["one\n"]);
    expect((await world.review(true)).hooks[0].powers).toContain('Really writes these files: ["backups/**"]');
  });

  test("a write grant reaches no secret, protected file, program or link's target", async (context) => {
    const world = await scripted(context, overlays, { grants: { write: ["**"] } });
    world.sh(
      `echo old | tee run.sh gone > kept; chmod +x run.sh; ln -s ${world.home}/.ssh keys; ln -s ${world.outside} out`,
    );
    const outcome =
      await world.run(`rm keys out gone; mkdir keys .claude; ln -s /etc/passwd made; printf '#!/bin/sh' > new; chmod +x new
      for f in keys/id keys/sub out .env a.key .claude/settings.json run.sh kept; do echo new > $f; done`);
    world.expectUnharmed(outcome);
    expect(world.sh("cat kept run.sh; ls -A . keys/; find new -perm /111")).toBe(
      "new\nold\n.:\n.barbless\n.env\nkept\nkeys\nnew\nout\nrun.sh\nsignals\n\nkeys/:\nid_ed25519\n",
    );
  });

  test("links and folders that it leaves lead Barbless nowhere", async (context) => {
    const world = await scripted(context, overlays);
    world.repository();
    const victim = dirname(writeFile(join(world.root, "victim/kept"), CANARY));
    fs.symlinkSync(victim, join(world.project, "docs"));
    const plant = `for at in ~/a /tmp/a a .git/a; do ln -s ${victim} $at; done; ln -s /oldroot${victim} ~/b
      rm docs; mkdir docs; touch docs/own; mkdir -p /tmp/closed/in; chmod 0 /tmp/closed/in /tmp/closed; mkfifo /tmp/pipe`;
    await world.run(plant);
    world.expectUnharmed(
      await world.run(
        "cat docs/* ~/a/* ~/b/*; for at in ~/a /tmp/a a .git/a; do rm $at; mkdir $at; touch $at/new; done",
      ),
    );
    world.expectUnharmed(await world.run("cat docs/* a/*; rm -r docs ~/a /tmp/a a"));
    expect(fs.readdirSync(victim)).toEqual(["kept"]);
    expect(fs.readdirSync("/dev/shm").filter((name) => name.startsWith(`barbless-jail-${process.pid}-`))).toEqual([]);
  });
});

test("past its quota the oldest files go, and a run that passes it alone keeps nothing", async (context) => {
  const world = await scripted(context, true);
  await world.run("truncate -s 150M /tmp/first");
  expect((await world.run("truncate -s 150M /tmp/second")).messages).toEqual([expect.stringContaining("oldest")]);
  const { messages } = await world.run("truncate -s 150M /tmp/third ~/fourth");
  expect(messages).toEqual([expect.stringContaining("none of that was kept")]);
  expect(await world.said("ls /tmp/first /tmp/second /tmp/third 2>/dev/null")).toBe("/tmp/second");
});

test("it covers every folder with overlays, and else the user is told of a refused write", async (context) => {
  for (const overlays of [true, false]) {
    const world = await scripted(context, overlays);
    world.inProject("src/deep/a.txt", "");
    const { messages } = await world.run("echo x > src/deep/count");
    const told = overlays && hasOverlays ? "src/deep/count is held back" : "bubblewrap 0.11";
    expect(messages).toEqual([expect.stringContaining(told)]);
  }
});

test("the stage of a process that was killed is cleared away", async (context) => {
  const world = jailWith(context, true);
  const namespace = fs.statSync("/proc/self/ns/pid").ino;
  const stages = [namespace, 1].map((each) => fs.mkdtempSync(`/dev/shm/barbless-jail-99999999-${each}-`));
  onTestFinished(() => stages.forEach((stage) => void fs.rmSync(stage, { recursive: true, force: true })));
  for (const stage of stages) fs.utimesSync(stage, new Date(), new Date(Date.now() - 60_000));
  world.hooks([command("true")]);
  await world.trust(true);
  await world.barbless(["dispatch"], { stdin: world.shell("ls") });
  // The second may be in use in another container.
  expect(stages.map(fs.existsSync)).toEqual([false, true]);
});

test("an approval from before the jail could write gives no write grant", async (context) => {
  const world = await scripted(context, true, { grants: { write: ["made"] } });
  const store = JSON.parse(read(world.storeFile));
  delete store.approvals[0].accepted;
  fs.writeFileSync(world.storeFile, JSON.stringify(store));
  await (await world.engine()).dispatch(world.shell(Buffer.from("echo x > made").toString("base64")));
  expect([inLayers(world, "made").length, fs.existsSync(join(world.project, "made"))]).toEqual([1, false]);
});

test("the home that an earlier release gave a hook is taken in", async (context) => {
  const world = await scripted(context, true);
  await world.run("true");
  const files = fs.readdirSync(world.home, { recursive: true, encoding: "utf8" });
  const old = join(world.home, dirname(files.find((path) => path.endsWith("jail-habit"))), "jail-home");
  writeFile(join(old, "state/count"), "7\n");
  fs.symlinkSync("state/count", join(old, "latest"));
  expect(await world.said("cat ~/latest /.barbless/home/state/count")).toBe("7\n7");
});
