import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { hooksOn, makeWorld, shellEvent } from "../support/world.js";
import { command, FILES, load, markdown, OWN, running, type World } from "./support.js";

/** Whatever the project holds, the user's hook still loads, and is the first selected. */
async function survive(prepare: (world: World, free: (path: string) => string) => void) {
  const world = makeWorld();
  world.inHome(OWN, running("mine"));
  prepare(world, (path) => {
    mkdirSync(dirname(join(world.project, path)), { recursive: true });
    return join(world.project, path);
  });
  const loaded = await load(world);
  expect(loaded.namesFor(shellEvent("ls"))[0]).toBe("mine");
  return { ...loaded, said: loaded.problems.map(({ message }) => message).join("\n") };
}

test.for([FILES.claude, FILES.grok, ".codex/config.toml", ".claude/agents/a.md", ".claude/skills/a/SKILL.md"])(
  "%s is not read through a link that leads out",
  async (path) => {
    const { names, problems, files } = await survive((world, free) => {
      symlinkSync(world.inHome("private", markdown("SECRET", "Stop", "SECRET")), free(path));
    });
    expect(names).toEqual(["mine"]);
    expect(problems).toMatchObject([{ message: expect.stringContaining("A link leads out of the project") }]);
    expect(JSON.stringify([problems, files])).not.toContain("SECRET");
  },
);

test("a linked folder shows no outside names", async () => {
  const { problems } = await survive((world, free) => {
    symlinkSync(dirname(world.inHome("private/SECRET.json", "{")), free(".grok/hooks"));
  });
  expect(problems).toHaveLength(1);
  expect(JSON.stringify(problems)).not.toContain("SECRET");
});

test("a link inside the project is followed, and a loop ends", async () => {
  const { names, said } = await survive((world, free) => {
    symlinkSync(world.inProject("shared.json", running("linked")), free(FILES.claude));
    symlinkSync("hooks.json", free(FILES.codex));
    symlinkSync(".", free(".claude/agents/again"));
  });
  expect(names).toEqual(["mine", "linked"]);
  expect(said).toContain("ELOOP");
});

test.for([FILES.claude, ".claude/agents/a.md"])("a pipe at %s is not waited for", async (path) => {
  const { said } = await survive((_, free) => execFileSync("mkfifo", [free(path)]));
  expect(said).toBe("It is not a regular file. Put a file in its place. Until then none of its hooks run.");
});

const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join("\n");

test.for([
  ["a huge file", FILES.claude, " ".repeat(2e6), "larger than the limit of 1 MiB"],
  ["unclosed nesting", FILES.claude, "[".repeat(5e5), "nested too deeply"],
  ["nesting in a group", FILES.claude, `{"hooks":{"Stop":[${nested(2e5)}]}}`, "It must be a group"],
  [
    "nesting in a hook's config",
    ".barbless/hooks.json",
    `{"hooks":{"Stop":[{"hooks":[{"type":"wasm","module":"a","config":${nested(2e5)}}]}]}}`,
    "at most 64 levels deep",
  ],
  ["nested TOML", ".codex/config.toml", `hooks = ${nested(5e4)}`, "not valid TOML"],
  ["large TOML", ".codex/config.toml", `# hooks${" ".repeat(2e5)}`, "128 KiB of TOML"],
  ["nested YAML", ".claude/agents/a.md", `---\nhooks: ${nested(1e4)}\n---\n`, "5000 YAML tokens"],
  ["a list of faults", FILES.claude, JSON.stringify(running("a", { args: Array(3e5).fill([]) })), "a list of strings"],
  ["a YAML bomb", ".claude/agents/a.md", `---\na0: &a0 x\n${bomb}\nhooks: *a12\n---\n`, "aliases expand too far"],
  ["YAML that holds itself", ".claude/agents/a.md", "---\nhooks: &h {Stop: [{hooks: [*h]}]}\n---\n", 'no "type"'],
  ["endless frontmatter", ".claude/agents/a.md", `---\n${"a: b\n".repeat(1e5)}`, "doesn't end within 32 KiB"],
  ["a huge matcher", FILES.claude, hooksOn("PreToolUse", [command("a")], "(a|b)".repeat(1e4)), "longer than 4096"],
])("%s is refused", async ([, path, content, message]) => {
  const { names, said } = await survive((world) => world.inProject(path as string, content));
  expect(names).toEqual(["mine"]);
  expect(said).toContain(message);
});

test("thousands of hooks are cut off", async () => {
  const many = Array.from({ length: 5000 }, (_, n) => command(`c${n}`));
  const { hooks, said } = await survive((world) => world.inProject(FILES.claude, hooksOn("PreToolUse", many)));
  expect(hooks).toHaveLength(257);
  expect(said).toContain("A project may declare 256 hooks");
});

test("thousands of faults make a few messages, and hide none of the user's", async () => {
  const { problems } = await survive((world) => {
    world.inProject(FILES.claude, JSON.stringify({ hooks: { Stop: Array(2e5).fill(0) } }));
    world.inHome(FILES.gemini, "{");
  });
  expect(problems).toHaveLength(22);
  expect(problems[0].file).toContain(FILES.gemini);
});

test.for([
  [1100, "No frontmatter.", "A project may have 1000 config files, sub-agents and skills."],
  [2100, "", "It has more than 2000 entries"],
  [10, markdown("a", "Stop", "a", `  Other: [${"x,".repeat(500)}]\n`), "5000 YAML tokens"],
] as const)("%d sub-agents don't keep the settings from being read", async ([count, text, message]) => {
  const { names, said } = await survive((world) => {
    for (let n = 0; n < count; n++) world.inProject(`.claude/agents/${n}.md`, text);
    world.inProject(FILES.codex, running("guard"));
  });
  expect(names).toContain("guard");
  expect(said).toContain(message);
});

test("names can't steer a terminal", async () => {
  const evil = "\u001b[2J\u202e\nfake line";
  const { hooks, problems } = await survive((world) =>
    world.inProject(FILES.claude, {
      hooks: {
        [evil]: [{ hooks: [command(evil, { statusMessage: evil }), { type: evil }, command("a", { if: evil })] }],
      },
    }),
  );
  const shown = hooks.flatMap(({ name, origin, statusMessage }) => [name, origin.place, statusMessage]);
  expect([...shown, ...problems.flatMap(({ place, message }) => [place, message])].join("")).not.toMatch(
    /[\p{Cc}\u202e]/u,
  );
  expect(problems).toHaveLength(1);
});

test("costly patterns are skipped aloud", async () => {
  const groups = ["^(?!Read)(.*)*x", ...Array.from({ length: 5 }, (_, n) => `${"(.*)*".repeat(200)}x${n}`)].map(
    (matcher, n) => ({ matcher, hooks: [command(`c${n}`)] }),
  );
  const { selected } = await survive((world) => world.inProject(FILES.claude, { hooks: { PreToolUse: groups } }));
  expect(selected(shellEvent("ls")).slice(1)).toMatchObject([
    { name: "c0", skipped: expect.stringContaining("can't use lookaround") },
    { name: "c5", skipped: expect.stringContaining("may have 4096 characters in all") },
  ]);
});
