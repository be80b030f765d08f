import { appendFileSync, existsSync, mkdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeWorld } from "../../support/world.js";
import { expectStopped, makeProbe, makeRepository } from "./probe.js";

const facts = ({ git }) => ({ root: git.root(), branch: git.branch(), status: git.status(), staged: git.staged() });
const factsOf = async (world) => (await makeProbe({ git: true }, { world }))(facts);

function committed() {
  const world = makeWorld();
  const git = makeRepository(world.project);
  world.inProject("a.txt", "one\n");
  world.inProject("old name.txt", "text\n");
  git("add", ".");
  git("commit", "-m", "First");
  return { world, git };
}

test("tells the root, the branch, the status and what is staged", async () => {
  const { world, git } = committed();
  git("tag", "main");
  git("mv", "old name.txt", "né\nw.txt");
  world.inProject("a.txt", "two\n");
  world.inProject("new/b.txt", "");
  expect((await factsOf(world)).value).toEqual({
    root: world.project,
    branch: "main",
    status: [
      { path: "a.txt", code: " M" },
      { path: "né\nw.txt", code: "R " },
      { path: "new/b.txt", code: "??" },
    ],
    staged: ["né\nw.txt", "old name.txt"],
  });
  git("checkout", "--detach");
  expect((await factsOf(world)).value).not.toHaveProperty("branch");
});

test("works outside a repository, before the first commit, and in a linked work tree", async () => {
  const fresh = makeWorld();
  expect((await factsOf(fresh)).value).toEqual({ status: [], staged: [] });
  fresh.inProject("a.txt", "");
  makeRepository(fresh.project)("add", ".");
  expect((await factsOf(fresh)).value).toMatchObject({ branch: "main", staged: ["a.txt"] });

  const linked = makeWorld();
  committed().git("worktree", "add", "-b", "fix/it", linked.project);
  expect((await factsOf(linked)).value).toEqual({ root: linked.project, branch: "fix/it", status: [], staged: [] });
});

test("tells the branch of a worktree and of a repository inside, and of no other", async () => {
  const { world, git } = committed();
  git("worktree", "add", "-b", "inner", ".trees/a");
  git("worktree", "add", "-b", "beside", "../beside");
  git("init", "-b", "nested", "vendor/lib");
  git("init", "-b", "private", "../other");
  world.inProject("pointer/.git", `gitdir: ${world.root}/other/.git\n`);
  const folders = [
    ".",
    "missing",
    ".trees/a/src",
    join(world.root, "beside"),
    "vendor/lib",
    "../other",
    "pointer",
    "/",
  ];
  const probe = await makeProbe({ git: true }, { world });
  const { value } = await probe(
    ({ git }, each) => each.map((folder) => git.branchIn(folder) ?? "-").join(" "),
    folders,
  );
  expect(value).toBe("main main inner beside nested - - -");
});

test("is refused without the grant", async () => {
  const probe = await makeProbe({}, { world: committed().world });
  for (const fact of ["root", "branch", "branchIn", "status", "staged"]) {
    const result = await probe(({ git }, name) => git[name]("."), fact, { session_id: fact });
    expectStopped(result, "refused", '{"git":true}');
  }
});

test("has a cap", async () => {
  const { world } = committed();
  const folder = Array(3).fill("d".repeat(200)).join("/");
  for (let i = 0; i < 5_500; i++) world.inProject(`${folder}/${"f".repeat(200)}${i}`, "");
  expectStopped(await factsOf(world), "limit", "4 MiB");
});

describe("runs none of the repository's code", () => {
  const filter =
    (name, setting) =>
    ({ world, git, trap }) => {
      git("config", `filter.${name}.${setting}`, trap);
      git("config", `filter.${name}.required`, "true");
      world.inProject(".git/info/attributes", `*.txt filter=${name}\n`);
    };
  const TRAPS = {
    fsmonitor: ({ git, trap }) => git("config", "core.fsmonitor", trap),
    "an index hook": ({ world, script }) => world.inProject(".git/hooks/post-index-change", script),
    "a clean filter": filter("x", "clean"),
    "a process filter with an odd name": filter("A=b.c", "process"),
    "a filter in an included file"({ world, git, trap }) {
      git("config", "include.path", world.inProject(".git/more", `[filter "x"]\nclean = ${trap}\n`));
      world.inProject(".git/info/attributes", "*.txt filter=x\n");
    },
    "textconv and an external diff"({ world, git, trap }) {
      git("add", "a.txt");
      git("config", "diff.x.textconv", trap);
      git("config", "diff.external", trap);
      world.inProject(".git/info/attributes", "*.txt diff=x\n");
    },
    "a submodule's filter"({ world, git, trap }) {
      const file = world.inProject("sub/b.txt", "b\n");
      const inner = makeRepository(join(world.project, "sub"));
      inner("add", ".");
      inner("commit", "-m", "First");
      git("add", "sub");
      inner("config", "filter.y.clean", trap);
      world.inProject("sub/.git/info/attributes", "* filter=y\n");
      utimesSync(file, 1, 1);
    },
  };

  function trapped() {
    const { world, git } = committed();
    const canary = join(world.root, "ran");
    const script = `#!/bin/sh\n: > ${canary}\n`;
    // Git can tell only by their content whether these have changed.
    utimesSync(world.inProject("a.txt", "two\n"), 1, 1);
    utimesSync(join(world.project, "old name.txt"), 1, 1);
    return { world, git, canary, script, trap: world.inProject(".git/trap", script) };
  }

  /** Shows that the trap is a real one. */
  function expectPlainGitToSpring({ git, canary }) {
    expect(existsSync(canary)).toBe(false);
    try {
      git("status");
      git("diff", "--cached");
    } catch {
      // The trap is not a working filter.
    }
    expect(existsSync(canary)).toBe(true);
  }

  test.each(Object.entries(TRAPS))("%s", async (_, lay) => {
    const setup = trapped();
    lay(setup);
    const { value, error } = await factsOf(setup.world);
    expect(error).toBeUndefined();
    expect(value.status).toContainEqual({ path: "a.txt", code: expect.stringContaining("M") });
    expectPlainGitToSpring(setup);
  });

  test("a filter whose name is not UTF-8", async () => {
    const setup = trapped();
    const { world, trap } = setup;
    appendFileSync(join(world.project, ".git/config"), `[filter "\xff"]\nclean = ${trap}\n`, "latin1");
    world.inProject(".git/info/attributes", Buffer.from("*.txt filter=\xff\n", "latin1"));
    expect((await factsOf(world)).error.message).toContain("can't be turned off");
    expectPlainGitToSpring(setup);
  });

  test("the fetch of a partial clone's missing object", async () => {
    const setup = trapped();
    const { world, git, trap } = setup;
    const tree = git("rev-parse", "HEAD^{tree}").trim();
    rmSync(join(world.project, ".git/objects", tree.slice(0, 2), tree.slice(2)));
    const remote = { url: world.home, promisor: "true", uploadpack: trap };
    for (const [name, value] of Object.entries(remote)) git("config", `remote.origin.${name}`, value);
    expect((await factsOf(world)).error).toMatchObject({ kind: "failed" });
    expectPlainGitToSpring(setup);
  });

  test("a git of its own on the PATH", async () => {
    const { world, canary, script } = trapped();
    for (const folder of [".", "bin", "node_modules/.bin"]) world.inProject(`${folder}/git`, script);
    world.env.PATH = `:.:bin:${world.project}/node_modules/.bin:${world.env.PATH}`;
    expect((await factsOf(world)).value.branch).toBe("main");
    expect(existsSync(canary)).toBe(false);
  });
});

test("lists no folder that the repository's config points at", async () => {
  const { world, git } = committed();
  mkdirSync(join(world.home, "private"));
  world.inHome("private/canary.txt", "");
  git("config", "core.worktree", join(world.home, "private"));
  expect((await factsOf(world)).value).toMatchObject({ root: world.project, status: [] });
});
