// Approvals that reach past one content or one folder: a signer's updates, and a repository's worktrees.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, type TestContext, test } from "vitest";
import { locate } from "../../src/config/place.js";
import { loadHooks } from "../../src/engine/load-hooks.js";
import { sha256 } from "../../src/system/digest.js";
import { reviewTrust, revokeTrust } from "../../src/trust/index.js";
import { projectState } from "../../src/trust/parts/state.js";
import { guard, newKey } from "../commands/publishing/support/hooks.js";
import { serve } from "../commands/publishing/support/servers.js";
import { needProgram } from "../support/programs.js";
import { hooksOn, makeWorld, shellEvent, writeFile } from "../support/world.js";

const [author, stranger] = [newKey(), newKey()];

function teamWorld() {
  const world = makeWorld();
  const { env, project } = world;
  return {
    ...world,
    /** Writes the entry that `add --project` would, and the module unless it is yet to be fetched. */
    pin(binary: Buffer, { event = "PreToolUse", matcher = "Bash", isFetched = true, ...fields } = {}) {
      const module = `./modules/guard-${sha256(binary).slice(0, 12)}.wasm`;
      const pins = { from: "registry.invalid/guard", sha256: sha256(binary), signer: author.signer };
      const handler = { type: "wasm", name: "guard", module, ...pins, grants: { git: true }, ...fields };
      world.inProject(".barbless/hooks.json", hooksOn(event, [handler], matcher));
      if (isFetched) world.inProject(`.barbless/${module}`, binary);
    },
    trust: async (options = {}) => (await reviewTrust({ cwd: project, env, ...options })).approve(),
    /** As dispatch has them. The launcher must agree. */
    async standings(cwd = project) {
      const place = locate({ cwd, env });
      const standings = (await loadHooks(place, {})).hooks.map(({ policy }) => policy.standing);
      const { hooks } = await projectState("claude", place);
      expect(hooks.map(({ status }) => (/trusted|jailed/.test(status) ? status : "untrusted"))).toEqual(standings);
      return standings.join(" ");
    },
  };
}

describe("a trusted signer", () => {
  const [first, next] = [guard({}, author), guard({ version: "1.1.0" }, author)];
  const wider = guard({ version: "2.0.0", events: { Stop: "*" }, timeout: 9, onFailure: "block" }, author);

  test.each([
    ["a later version", "trusted", next, {}],
    ["fewer grants", "trusted", next, { grants: {} }],
    ["what the new manifest says", "trusted", wider, { event: "Stop", matcher: "", timeout: 9, onFailure: "block" }],
    ["more grants", "untrusted", next, { grants: { git: true, allow: true } }],
    ["another key behind the same claim", "untrusted", guard({ version: "1.1.0" }, stranger), {}],
    ["another key", "untrusted", guard({ version: "1.1.0" }, stranger), { signer: stranger.signer }],
    ["no signature", "untrusted", guard({ version: "1.1.0" }), {}],
    ["an older version", "untrusted", guard({ version: "0.9.0" }, author), {}],
    ["another hook of the signer's", "untrusted", guard({ name: "other", version: "3.0.0" }, author), {}],
    ["other bytes than the pinned", "untrusted", next, { sha256: sha256(wider) }],
    ["settings that nobody signed", "untrusted", next, { config: { all: true } }],
    ["a matcher that nobody signed", "untrusted", next, { matcher: "*" }],
    ["a limit that nobody signed", "untrusted", next, { limits: { memoryMb: 2000 } }],
  ])("leaves an entry with %s %s", async (_, standing, binary, fields) => {
    const world = teamWorld();
    world.pin(first);
    await world.trust({ signer: author.signer });
    world.pin(binary, fields);
    expect(await world.standings()).toBe(standing);
  });

  test("is one only by the user's word, and stays one through later approvals", async () => {
    const world = teamWorld();
    world.pin(first);
    await world.trust();
    world.pin(next);
    expect(await world.standings()).toBe("untrusted");
    await expect(world.trust({ signer: stranger.signer })).rejects.toThrow("No such hook is pinned");

    await world.trust({ signer: author.signer, jailed: true });
    world.pin(wider, { isFetched: false });
    await world.trust({ jailed: true });
    world.pin(wider);
    expect(await world.standings()).toBe("jailed");
    await world.trust();
    world.pin(guard({ version: "3.0.0" }, author));
    expect(await world.standings()).toBe("trusted");
  });

  test("has its earlier release judge while an update is missing, and each call says so", async () => {
    const world = teamWorld();
    const server = await serve((_, response) => response.end(next));
    world.pin(first, { from: `${server.origin}/1.wasm` });
    await world.trust({ signer: author.signer });
    world.pin(next, { from: `${server.origin}/2.wasm`, isFetched: false, grants: {} });
    const engine = await world.engine();
    const told = (text: string) => expect.arrayContaining([expect.stringMatching(`${text}.*barbless fetch`)]);
    for (const command of ["ls", "pwd"]) {
      expect(await engine.dispatch(shellEvent(command))).toMatchObject({ decision: "deny", messages: told("1.0.0") });
    }
    rmSync(join(world.project, ".barbless/modules"), { recursive: true });
    const bare = await world.engine();
    for (const command of ["ls", "pwd"]) {
      expect((await bare.dispatch(shellEvent(command))).messages).toEqual(told("did not judge"));
    }
    expect(server.requests).toEqual([]);
  });

  test("has the launcher fetch its update, but not from another host", async () => {
    const world = teamWorld();
    const [home, elsewhere] = await Promise.all([1, 2].map(() => serve((_, response) => response.end(next))));
    const launch = () => world.barbless(["exec", "--", world.inHome("bin/claude", "#!/bin/sh\necho started\n")]);
    world.pin(first, { from: `${home.origin}/1.wasm` });
    await world.trust({ signer: author.signer });

    world.pin(next, { from: `${elsewhere.origin}/2.wasm`, isFetched: false });
    expect(await launch()).toMatchObject({ stdout: "started\n", stderr: expect.stringContaining("NOT DOWNLOADED") });
    expect(elsewhere.requests).toEqual([]);
    world.pin(next, { from: `${home.origin}/2.wasm`, isFetched: false });
    expect(await launch()).toMatchObject({ stdout: "started\n", stderr: expect.not.stringMatching(/NOT|Not/) });
    expect(home.requests).toHaveLength(1);
  });
});

test("trust --hook approves that hook alone, and keeps the other approvals", async () => {
  const world = teamWorld();
  const named = (name: string) => ({ type: "command", name, command: `echo ${name}` });
  world.inProject(".barbless/hooks.json", hooksOn("Stop", ["a", "b", "c"].map(named)));
  const trust = async (...flags: string[]) => JSON.parse((await world.barbless(["trust", "--json", ...flags])).stdout);
  expect(await trust("--hook", "b")).toMatchObject({ approved: false, reviews: [{ hooks: [{ name: "b" }] }] });
  await trust("--hook", "a", "--yes");
  expect(await world.standings()).toBe("trusted untrusted untrusted");
  expect(await trust("--hook", "c", "--yes")).toMatchObject({ reviews: [{ hooks: [{ status: "new" }] }] });
  expect(await world.standings()).toBe("trusted untrusted trusted");
  expect((await world.barbless(["trust", "--hook", "d", "--yes"])).stderr).toContain("Its hooks are: a, b, c");
});

describe("a worktree", () => {
  function repository(context: TestContext) {
    const world = teamWorld();
    const program = needProgram(context, "git");
    const git = (line: string, cwd = world.project) =>
      execFileSync(program, ["-c", "user.name=a", "-c", "user.email=a@b", ...line.split(" ")], {
        ...{ cwd, env: world.env },
        stdio: "ignore",
      });
    world.pin(guard({}, author));
    world.inProject(".gitignore", "modules\n*.local.json\n");
    world.inProject("guard.sh", "true");
    world.inProject(".mcp.json", { mcpServers: { notes: { command: "notes" } } });
    world.inProject(".claude/settings.json", hooksOn("Stop", [{ type: "command", command: "sh guard.sh" }]));
    world.inProject(".claude/settings.local.json", hooksOn("Stop", [{ type: "command", command: "echo local" }]));
    for (const line of ["init", "add .", "commit -m start", "worktree add ../task"]) git(line);
    return { ...world, git, tree: join(world.root, "task") };
  }

  test("has its repository's approvals, modules and local hooks, for the same content", async (context) => {
    const { tree, ...world } = repository(context);
    expect(await world.standings(tree)).toBe("untrusted untrusted untrusted");
    await world.trust({ parts: true });
    world.git("worktree add .claude/worktrees/inner");
    for (const each of [tree, join(world.project, ".claude/worktrees/inner")]) {
      expect(await world.standings(each)).toBe("trusted trusted trusted");
    }
    const place = locate({ cwd: tree, env: world.env });
    expect((await projectState("claude", place)).others).toMatchObject([{ status: "trusted" }]);
    const engine = await world.engine({ cwd: tree });
    expect(await engine.dispatch(shellEvent("ls"))).toMatchObject({ decision: "deny", messages: [] });

    writeFile(join(tree, "guard.sh"), "false");
    expect(await world.standings(tree)).toBe("trusted untrusted trusted");
    await world.trust({ cwd: tree, jailed: true });
    expect(await world.standings(tree)).toBe("jailed jailed jailed");
    expect(await world.standings()).toBe("trusted trusted trusted");
    await revokeTrust({ cwd: tree, env: world.env });
    expect(await world.standings(tree)).toBe("untrusted untrusted untrusted");
  });

  test("doesn't run the main checkout's changed script on the strength of its own copy", async (context) => {
    const { tree, ...world } = repository(context);
    const command = `sh ${world.project}/guard.sh`;
    world.inProject(".claude/settings.local.json", hooksOn("Stop", [{ type: "command", command }]));
    await world.trust();
    expect(await world.standings(tree)).toMatch(/ trusted$/);
    world.inProject("guard.sh", "false");
    expect(await world.standings(tree)).toMatch(/ untrusted$/);
  });

  test("is one only if the repository says so", async (context) => {
    const { tree, ...world } = repository(context);
    await world.trust();
    const copy = join(world.root, "copy");
    cpSync(tree, copy, { recursive: true });
    expect(readFileSync(join(copy, ".git"), "utf8")).toContain(world.project);
    expect(await world.standings(copy)).toBe("untrusted untrusted");
  });

  test("of a bare repository has the approvals of the others", async (context) => {
    const world = repository(context);
    world.git("clone --bare . ../bare.git");
    for (const name of ["one", "two"]) world.git(`worktree add ../${name}`, join(world.root, "bare.git"));
    await world.trust({ cwd: join(world.root, "one") });
    expect(await world.standings(join(world.root, "two"))).toBe("untrusted trusted");
  });
});
