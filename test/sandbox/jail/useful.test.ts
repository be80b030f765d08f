import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { needProgram } from "../../support/programs.js";
import { CANARY } from "../../trust/projects.js";
import { jailProject, python, runJailed } from "./jailed.js";

test("a jailed hook reads its event and the workspace", async (context) => {
  const world = jailProject(context);
  world.inProject("sub/notes.txt", "notes\n");
  const event = world.shell("rm -rf /");
  const { reason } = await runJailed(world, "grep -o 'rm -rf' | head -n 1; cat sub/notes.txt", { event });
  expect(reason).toBe("rm -rf\nnotes\ndone");
});

test("Python, Node and git work in it", async (context) => {
  for (const name of ["python3", "git"]) needProgram(context, name);
  const world = jailProject(context);
  execFileSync("git", ["init", "-qb", "trunk", world.project]);
  const node = `${process.execPath} -p 'child_process.execSync("echo node") + new WebAssembly.Memory({ initial: 1 }).buffer.byteLength'`;
  const script = [
    python("import asyncio; asyncio.run(asyncio.sleep(0)); print('python')"),
    node,
    "git branch --show-current",
  ];
  expect((await runJailed(world, script.join("\n"))).reason).toBe("python\nnode\n65536\ntrunk\ndone");
});

test.for([
  ["in place", 'echo new > "$F"', 0],
  ["by renaming a new file over it", 'sed -i s/old/new/ "$F"', 0],
  ["in place, in a crowded folder", 'echo new > "$F"', 400],
] as const)("a formatter changes the edited file %s", async ([, script, neighbours], context) => {
  const world = jailProject(context);
  const path = world.inProject("src/it's a $file.js", "old\n");
  for (let index = 0; index < neighbours; index++) world.inProject(`src/${index}.js`, "");
  world.inProject("src/lib/other.js", "other\n");
  const { mode } = statSync(path);
  const { reason } = await runJailed(world, `F=$(ls src/it*); ${script}; cat src/lib/other.js`, {
    event: world.edited(path),
  });
  expect([reason, readFileSync(path, "utf8")]).toEqual(["other\ndone", "new\n"]);
  expect(statSync(path).mode).toBe(mode);
});

test("a file that the hook leaves alone is not written", async (context) => {
  const world = jailProject(context);
  const path = world.inProject("a.js", "old\n");
  const { mtimeMs } = statSync(path);
  expect((await runJailed(world, "cat a.js", { event: world.edited(path) })).reason).toBe("old\ndone");
  expect(statSync(path).mtimeMs).toBe(mtimeMs);
});

test("its home and its /tmp last, across edits to the hook", async (context) => {
  const world = jailProject(context);
  const script = (word: string) => `echo ${word} >> ~/seen; echo ${word} >> /tmp/seen; cat ~/seen /tmp/seen`;
  await runJailed(world, script("one"));
  expect((await runJailed(world, script("two"))).reason).toBe("one\ntwo\none\ntwo\ndone");
});

test("approved grants give it a variable, a named secret and the transcript", async (context) => {
  const world = jailProject(context);
  world.inProject("other.key", "hidden");
  const event = { ...world.shell("ls"), transcript_path: world.inHome("transcript.jsonl", "talk") };
  const script = `echo "$CANARY_TOKEN"; cat .env other.key ${event.transcript_path} 2>/dev/null; echo`;
  expect((await runJailed(world, script, { event, handler: { grants: { read: ["**"] } } })).reason).toBe("done");
  const grants = { env: ["CANARY_TOKEN"], read: [".env"], transcript: true };
  const { reason } = await runJailed(world, script, { event, handler: { grants } });
  expect(reason).toBe(`${CANARY}\nTOKEN=${CANARY}talk\ndone`);
});
