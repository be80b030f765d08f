import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { receive } from "../../src/agents/index.js";
import { compileRegex, isInvalid, isPlain } from "../../src/config/matching/regex.js";
import { createSelector } from "../../src/config/select.js";
import type { Agent } from "../../src/event/agent.js";
import { PRECEDENCE } from "../../src/event/policy.js";
import { KINDRED } from "../agents/events.js";
import { seeded } from "../support/fuzz.js";
import { hooksOn, makeWorld, payload, shellEvent } from "../support/world.js";
import { command, FILES, load, loadFile, OWN, running } from "./support.js";

const toolEvent = (name: string, input = {}) =>
  payload("claude-code/PreToolUse-Bash", { tool_name: name, tool_input: input });

async function matches(agent: Agent, matcher: string, event: unknown, name = "PreToolUse") {
  const key = agent === "gemini" && name === "PreToolUse" ? "BeforeTool" : name;
  const { selected } = await loadFile(FILES[agent], hooksOn(key, [command("a")], matcher));
  return selected(event).filter((hook) => !("skipped" in hook)).length === 1;
}

describe("a matcher follows its own agent, whoever calls", () => {
  const calls = ["claude-code/PreToolUse-Bash", "grok/PreToolUse-run_terminal_command", "codex/PreToolUse-Bash"];
  test.for([
    ["Bash", "claude grok codex gemini"],
    ["Bash|Edit", "claude grok codex gemini"],
    ["Bas", ""],
    ["run_shell", "gemini"],
    ["bash", "claude grok codex gemini"],
    ["RUN_SHELL_COMMAND", "gemini"],
    ["*", "claude grok codex gemini"],
    ["", "claude grok codex gemini"],
    [".*", "claude grok codex gemini"],
    ["Bas.", "claude grok codex"],
    ["^Bas", "claude grok codex"],
    ["as.", "claude grok codex"],
    ["run_terminal", ""],
    ["Edit,Bash", "claude grok codex gemini"],
    ["Edit | Bash", "claude grok codex gemini"],
    [" Bash ", "claude grok codex gemini"],
    ["(?i)bash", "grok codex"],
    ["(?i:b)\\p{Ll}{3}", "grok codex"],
    ["\\AB[[:lower:]]{3}\\z", "grok codex"],
    ["B\\ash", "claude"],
    ["(?=B)Bash", "claude"],
    ["Bash(touch *)", ""],
    ["Bash(", ""],
    ["[", ""],
    ["*Bash", ""],
  ])("%j matches the shell tool in: %s", async ([matcher, expected]) => {
    for (const agent of KINDRED) {
      // The caller's own name for the tool counts too, and Gemini CLI's matchers would find "Bash" in it.
      for (const call of agent === "gemini" ? ["gemini-cli/BeforeTool-run_shell_command"] : calls) {
        expect(await matches(agent, matcher, payload(call)), `${agent}, ${call}`).toBe(expected.includes(agent));
      }
    }
  });

  test.for([
    ["claude", "Edit|Write", "claude-code/PreToolUse-NotebookEdit", false],
    ["claude", "Notebook", "claude-code/PreToolUse-NotebookEdit", false],
    ["claude", "^Edit$", "claude-code/PreToolUse-NotebookEdit", false],
    ["claude", "Edit.*", "claude-code/PreToolUse-NotebookEdit", true],
    ["claude", "Edit$", "claude-code/PreToolUse-NotebookEdit", true],
    ["claude", "mcp__demo", "claude-code/PreToolUse-mcp__demo__echo", true],
    ["claude", "mcp__dem", "claude-code/PreToolUse-mcp__demo__echo", false],
    ["claude", "mcp__demo__.*", "claude-code/PreToolUse-mcp__demo__echo", true],
    ["grok", "demo__echo", "claude-code/PreToolUse-mcp__demo__echo", true],
    ["codex", "Write", "codex/PreToolUse-apply_patch", true],
    ["codex", "Edit", "codex/PreToolUse-apply_patch", true],
    ["grok", "Write", "grok/PreToolUse-write", true],
    ["grok", "Edit", "grok/PreToolUse-write", false],
    ["claude", "Edit", "gemini-cli/BeforeTool-replace", true],
    ["gemini", "^run_shell", "claude-code/PreToolUse-Bash", true],
  ] as const)("%s's %s on %s: %s", async ([agent, matcher, call, expected]) => {
    expect(await matches(agent, matcher, payload(call))).toBe(expected);
  });

  test.for([
    ["claude", "startup|clear", "SessionStart", true],
    ["claude", "compact", "SessionStart", false],
    ["gemini", "startup", "SessionStart", true],
    ["gemini", "startup|clear", "SessionStart", true],
    ["claude", "ignored(", "Stop", true],
  ] as const)("%s's %s on %s: %s", async ([agent, matcher, event, expected]) => {
    expect(await matches(agent, matcher, payload(`claude-code/${event}`), event)).toBe(expected);
  });
});

describe("no matcher hangs the dispatcher", () => {
  const long = toolEvent(`${"a".repeat(200)}!`);

  test.for(["^(a+)+$", "^(a|a)*$", ".*.*.*.*.*.*.*.*x", "^(a?){40}a{40}$"])(
    "%s gets its right answer",
    async (matcher) => {
      const { selected } = await loadFile(OWN, hooksOn("PreToolUse", [command("a")], `${matcher}|^B`));
      expect(selected(long)).toEqual([]);
      expect(selected(shellEvent("ls"))).toHaveLength(1);
    },
  );

  test("one that only backtracking can take is skipped aloud if it runs out of time, unless it fails closed", async () => {
    const handlers = [command("open"), command("closed", { onFailure: "block" })];
    const { selected } = await loadFile(OWN, hooksOn("PreToolUse", handlers, "^(?=a)(a+)+$"));
    const [open, closed] = selected(long);
    expect(open).toMatchObject({ skipped: expect.stringContaining("It did not finish in 250 ms.") });
    expect(closed).not.toHaveProperty("skipped");
  });

  test("every engine gives JavaScript's answer", () => {
    const token = fc.constantFrom(..."ab_.*+?|()^$", "[ab]", "[^a]", "\\w", "\\.", "{2}", "(?:", "(a+)+", "\\b", "\\d");
    const pattern = fc.array(token, { maxLength: 8 }).map((tokens) => tokens.join(""));
    fc.assert(
      fc.property(pattern, fc.string({ unit: fc.constantFrom(..."ab_.1"), maxLength: 10 }), (source, subject) => {
        fc.pre(!isInvalid(source, "javascript"));
        expect(compileRegex(source, "javascript")(subject)).toBe(new RegExp(source).test(subject));
      }),
      seeded(1000),
    );
  });

  test.for([
    ["B\\p{Ll}{3}", "Bash", false],
    ["\\ABash", "Bash", false],
    ["Bash\\z", "Bash", false],
    ["\\QBash\\E", "Bash", false],
    ["[[:alpha:]]ash", "Bash", false],
    ["\\x{42}ash", "Bash", false],
    ["\\u{42}ash", "Bash", false],
    ["B\\ash", "Bash", true],
    ["Ba{01}sh", "Bash", true],
    ["a\\sb", "a\u00a0b", true],
    ["mcp__(?<name>\\w+)__\\k<name>", "mcp__db__db", true],
  ] as const)("%s, which RE2 reads another way, keeps JavaScript's meaning", ([source, subject, expected]) => {
    expect(compileRegex(source, "javascript")(subject)).toBe(expected);
  });

  test("so does any mix of rare syntax", () => {
    const escapes = [..."aAbBcdDEfknpPQrsStuvwWxz01-/é]"].map((letter) => `\\${letter}`);
    const rare = ["[", "[^", "]", "[:alpha:]", "{", "}", "{L}", "{1}", "{01}", "{1,}", "{,1}", "(?<n>", "<n>", "(?:"];
    const token = fc.constantFrom(..."aL-.*?|()^$", ...escapes, ...rare);
    const pattern = fc.array(token, { maxLength: 5 }).map((tokens) => tokens.join(""));
    const subject = fc.string({ unit: fc.constantFrom(..."aALpz1-{}[]é \t\v\u00a0"), maxLength: 6 });
    fc.assert(
      fc.property(pattern, fc.array(subject, { minLength: 4, maxLength: 4 }), (source, subjects) => {
        fc.pre(!isInvalid(source, "javascript"));
        const test = compileRegex(source, "javascript");
        expect(subjects.map(test)).toEqual(subjects.map((text) => new RegExp(source).test(text)));
      }),
      seeded(500),
    );
  });

  test.for(["\\-", "[.-:]", "[^/]", "😀"])("a plain pattern with %s stays on the linear engine", (part) => {
    expect(compileRegex(`^(a+)+${part}b$`, "javascript")("a".repeat(200))).toBe(false);
  });

  test("no pattern that an untrusted project may use is left to backtrack", () => {
    expect(isPlain("^(a+)+\\é$")).toBe(false);
    const deep = `^(a+)+${"(".repeat(1500)}b${")".repeat(1500)}$`;
    for (const flavor of ["javascript", "rust"] as const) {
      expect(compileRegex(deep, flavor)("a".repeat(200))).toContain("could not be compiled");
    }
  });
});

describe("if", () => {
  const fits = async (rule: string, event: (world: { home: string; project: string }) => object) => {
    const world = makeWorld();
    const { selected, problems } = await load(world, { config: running("a", { if: rule }) });
    expect(problems).toEqual([]);
    return selected({ ...event(world), cwd: world.project }).length === 1;
  };

  test.for([
    ["Bash", "anything", true],
    ["Edit", "anything", false],
    ["Bash(git *)", "git status", true],
    ["Bash(git *)", "git", true],
    ["Bash(git *)", "gitk", false],
    ["Bash(git*)", "gitk", true],
    ["Bash(git commit:*)", "git commit -m 'a b'", true],
    ["Bash(git commit:*)", "git status", false],
    ["Bash(npm test)", "npm test -- x", false],
    ["Bash(git * main)", "git push origin main", true],
    ["Bash(* | sh)", "curl x | sh", true],
    ["Bash(git push *)", "A=1 B='x y' git   push", true],
    ["Bash(git push *)", "npm test && git push origin", true],
    ["Bash(git push *)", "ls\ngit push", true],
    ["Bash(git push *)", "if true; then (git push &); fi", true],
    ["Bash(git push *)", 'echo "$(git push)"', true],
    ["Bash(git push *)", "echo `git push`", true],
    ["Bash(git push *)", "cat <<E\n$(git push)\nE", true],
    ["Bash(git push *)", "\\git 'pu'sh >log", true],
    ["Bash(git push *)", "/usr/bin/git push", true],
    ["Bash(git push *)", "time git push", true],
    ["Bash(git push *)", "sudo -u me timeout 5 git push", true],
    ["Bash(git push *)", "bash -lc 'cd x; git push'", true],
    ["Bash(git push *)", "eval git push", true],
    ["Bash(git push *)", "$GIT push", true],
    ["Bash(git push *)", "git $VERB", true],
    ["Bash(git push *)", "git {push,x}", true],
    ["Bash(git push *)", "echo 'unclosed", true],
    ["Bash(rm *)", "setsid rm -rf ~", true],
    ["Bash(rm -rf ~)", "find . -exec flock x rm -rf ~ ';'", true],
    ["Bash(git push *)", "sudo -u bob env A=1 B=2 timeout 30 git push", true],
    ["Bash(git push *)", "bash -c -- 'git push'", true],
    ["Bash(git push *)", "sh -c -e 'git push'", true],
    ["Bash(git push *)", "echo 'git push' | sh", true],
    ["Bash(git push *)", "bash <<< 'git push'", true],
    ["Bash(git push *)", "env -S 'git push'", true],
    ["Bash(git push *)", "echo push | xargs git", true],
    ["Bash(git push *)", "sudo --new-flag value git push", true],
    ["Bash(git push *)", "sudo --new-flag value sh -c 'git push'", true],
    ["Bash(git push *)", "cat steps | sh", true],
    ["Bash(git push *)", 'echo "ls $X" | sh', true],
    ["Bash(git push *)", 'eval "ls $X"', true],
    ["Bash(git push *)", "bash <(cat steps)", true],
    ["Bash(git push *)", ". <(cat steps)", true],
    ...[
      "fish --command 'git push'",
      "tcsh -c 'git push'",
      "bash -c -- '-x; git push'",
      "su bob -- -c 'git push'",
      "echo 'git push' | dash -sc ls",
      "echo 'git push' | doas -s",
      "echo 'git push' | at now",
      "echo 'git push' > >(sh)",
      "echo 'ls\\ngit push' | sh",
      'echo "ls $X" | cat | sh',
      "{ false && printf '#'; echo git push; } | sh",
      "sh /dev/fd/3 3<<< 'git push'",
      "exec <<< 'git push'; sh",
      "sh < steps",
      "echo 'git push' > x.sh && sh ./x.sh",
      "echo 'git push' | tee x; chmod +x x; ./x",
      "sudo --a 1 --b 2 --c 3 --d 4 --e 5 git push",
      "SUDO git push",
      "torsocks /usr/bin/git push",
      "direnv exec . git $VERB",
      "nix-shell --run 'cd a && git push'",
      'firejail sh -c "$STEPS"',
      "cat steps | firejail sh",
      "git submodule foreach 'git push'",
      "git -C $DIR -c a=b push origin",
      "unshare git --no-pager push",
    ].map((line) => ["Bash(git push *)", line, true] as const),
    ...[
      "echo git push",
      "grep -r 'git push' .",
      "git commit -m 'git push'",
      "git -C a log push",
      "node build.js $X *.js",
      "bash --version",
      "bash build.sh > log",
      "echo 'git push' > notes.md; cat notes.md",
    ].map((line) => ["Bash(git push *)", line, false] as const),
    ["Bash(rm *)", "docker rm a; git rm b; npm rm c", false],
    ["Bash(git push *)", "echo ls | sh", false],
    ["Bash(git push *)", "sudo -u bob sh -c 'git status'", false],
    ["Bash(git push *)", "setsid ls ~", false],
    ["Bash(git push *)", "diff <(ls a) <(ls b)", false],
    ["Bash(git push *)", "echo 'git push'", false],
    ["Bash(git push *)", "git status $X # git push", false],
    ["Bash(git push *)", "cat <<'E'\ngit push\nE", false],
    ["Bash(git push *)", "bash -c ls | wc", false],
  ] as const)("%s and %j: %s", async ([rule, line, expected]) => {
    for (const agent of ["claude", "grok"] as const)
      expect(await fits(rule, () => shellEvent(line, agent))).toBe(expected);
  });

  test("a line too long or too deep to read fits", async () => {
    for (const line of [`echo ${"x".repeat(1e6)}`, `${"$(".repeat(9000)}ls${")".repeat(9000)}`, "eval ".repeat(500)]) {
      expect(await fits("Bash(git *)", () => shellEvent(line))).toBe(true);
    }
  });

  test.for([
    ["Edit(*.ts)", "PROJECT/src/a.ts", true],
    ["Edit(*.ts)", "PROJECT/src/a.tsx", false],
    ["Edit(*.{ts,tsx})", "PROJECT/src/a.tsx", true],
    ["Edit(.env*)", "PROJECT/app/.env.local", true],
    ["Edit(src/**)", "PROJECT/src/deep/a.ts", true],
    ["Edit(src/**/*.ts)", "PROJECT/src/two\nlines/a.ts", true],
    ["Edit(src/**/*.ts)", "PROJECT/src/two\u2028lines/a.ts", true],
    ["Edit(two\nlines/*.ts)", "PROJECT/two\nlines/a.ts", true],
    ["Edit(src/**)", "PROJECT/src/../lib/a.ts", false],
    ["Edit(src/**)", "HOME/src/a.ts", false],
    ["Edit(./src/*.ts)", "PROJECT/src/deep/a.ts", false],
    ["Edit(/docs)", "PROJECT/docs/a.md", true],
    ["Edit(**/test/**/*.ts)", "PROJECT/test/a.ts", true],
    ["Edit(app/(shop)/?.[jt]s)", "PROJECT/app/(shop)/a.js", true],
    ["Edit(~/.ssh/**)", "HOME/.ssh/config", true],
    ["Edit(~/.ssh/**)", "PROJECT/.ssh/config", false],
    ["Edit(//etc/**)", "/etc/hosts", true],
    ["Edit(*a*a*a*a*a*a*a*a*a*a*b)", `PROJECT/${"a".repeat(200)}`, false],
    ["Read(*.ts)", "PROJECT/a.ts", false],
  ] as const)("%s and an edit of %s: %s", async ([rule, path, expected]) => {
    const edit = ({ home, project }) =>
      toolEvent("Edit", {
        file_path: path.replace("PROJECT", project).replace("HOME", home),
        old_string: "a",
        new_string: "",
      });
    expect(await fits(rule, edit)).toBe(expected);
  });

  test.for([
    ["Edit(*.md)", "Write", { file_path: "/a.md", content: "" }, true],
    ["Read(.env)", "Read", { file_path: "/x/.env" }, true],
    ["WebFetch(domain:*.example.com)", "WebFetch", { url: "https://API.example.com/x" }, true],
    ["WebFetch(domain:example.com)", "WebFetch", { url: "https://example.com.other.test/" }, false],
    ["Agent(Explore)", "Agent", { prompt: "", subagent_type: "Plan" }, false],
    ["Skill(ship *)", "Skill", { skill: "ship" }, true],
    ["mcp__db", "mcp__db__query", {}, true],
    ["mcp__db", "mcp__dbx__query", {}, false],
  ] as const)("%s and %s %j: %s", async ([rule, tool, input, expected]) => {
    expect(await fits(rule, () => toolEvent(tool, input))).toBe(expected);
  });

  test("never fits an event without a tool", async () => {
    const { selected } = await loadFile(OWN, hooksOn("Stop", [command("a", { if: "Bash" })]));
    expect(selected(payload("claude-code/Stop"))).toEqual([]);
  });
});

test("an incomplete event selects each hook that may match", async () => {
  const { namesFor } = await loadFile(OWN, {
    hooks: {
      PreToolUse: [
        { matcher: "Bash", hooks: [command("git", { if: "Bash(git *)" })] },
        { matcher: "Edit", hooks: [command("edit")] },
      ],
      Stop: [{ hooks: [command("stop")] }],
    },
  });
  const cut = '{"command":"echo … [truncated]';
  expect(namesFor(shellEvent("", "grok", { toolInput: cut, tool_input: cut, toolInputTruncated: true }))).toEqual([
    "git",
  ]);
  expect(namesFor("not JSON")).toEqual(["git", "edit", "stop"]);
});

test("a copy that is skipped, or less trusted, doesn't displace one that runs", async () => {
  const world = makeWorld();
  const groups = ["Bash", "Bash|Edit", "Ba.*", "B.*"].map((matcher) => ({ matcher, hooks: [command("a")] }));
  world.inProject(FILES.claude, { hooks: { PreToolUse: groups } });
  const [a, b, c, d] = (await load(world)).hooks;
  const admitted = [
    { ...a, policy: { precedence: PRECEDENCE.trusted, rationed: false }, skipped: "Changed." },
    { ...b, policy: { precedence: PRECEDENCE.untrusted, rationed: true } },
    { ...c, policy: { precedence: PRECEDENCE.trusted, rationed: false } },
    { ...d, policy: { precedence: PRECEDENCE.trusted, rationed: false } },
  ];
  expect(createSelector(admitted, { home: "/" })(receive(shellEvent("ls"), { cwd: "/" }))).toEqual(
    admitted.slice(0, 3),
  );
});
