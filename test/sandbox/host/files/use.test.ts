import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MAX_CHANGES, MAX_OPEN_FILES, PRIVATE_QUOTA_ENTRIES } from "../../../../src/sandbox/host/files/limits.js";
import { MIB } from "../../../../src/system/units.js";
import { skipBecause } from "../../../support/programs.js";
import { EVERYTHING, fileHook, fileWorld, HOSTS } from "./file-hook.js";

const HOME = "/.barbless/home";
const TMP = "/.barbless/tmp";
const times = (count: number, step: (index: number) => string) => Array.from({ length: count }, (_, i) => step(i));

describe.for(Object.keys(HOSTS))("through %s, a guest", (host) => {
  const start = async (grants = {}, world = fileWorld(), options = {}) => ({
    ...world,
    hook: await fileHook(world, await HOSTS[host](), grants, options),
  });

  test("reads, writes, moves and removes what it was granted, with no warning", async () => {
    const { hook, project } = await start(EVERYTHING);
    const steps = {
      "read|$P/src/a.txt": "=alpha",
      "mkdir|$P/head": "ok",
      "write|$P/head/ü ñ.txt|grün": "ok",
      "append|$P/head/ü ñ.txt|!": "ok",
      "create|$P/head/ü ñ.txt|x": "EEXIST",
      "rename|$P/head/ü ñ.txt|$P/src/b.txt": "ok",
      "rmdir|$P/head": "ok",
      "rmdir|$P/src": "ENOTEMPTY",
      "touch|$P/src/b.txt": "ok",
      [`write|${TMP}/draft|new`]: "ok",
      [`rename|${TMP}/draft|$P/src/c.txt`]: "ok",
      "remove|$P/src/a.txt": "ok",
      "stat|$P/src/a.txt": "ENOENT",
      "write|$P/absent/a.txt|x": "ENOENT",
      "write|$P/src|x": "EISDIR",
      "list|$P/src": "=b.txt,c.txt",
    };
    const { results, warnings } = await hook(...Object.keys(steps));
    expect([results, warnings]).toEqual([Object.values(steps), []]);
    expect(readFileSync(join(project, "src/b.txt"), "utf8")).toBe("grün!");
    const { mtimeMs, mode } = statSync(join(project, "src/b.txt"));
    expect([mtimeMs, mode & 0o111]).toEqual([1000, 0]);
  });

  test("lists only what its globs reach, and no secret that they don't name", async () => {
    const world = fileWorld();
    for (const path of [".env", ".env.example", "a.pem", "b.md", ".aws/config", "credentials/c.md", "lib/x/d.md"]) {
      world.inProject(path, "text");
    }
    const listings = async (...read: string[]) => (await start({ read }, world)).hook("list|$P", "list|$P/src");
    expect(await listings("**")).toMatchObject({
      results: ["=.env.example,b.md,credentials,lib,src", "=a.txt"],
      warnings: [],
    });
    expect((await listings("**/*.md")).results).toEqual(["=b.md,credentials,lib,src", "="]);
    expect((await listings("./src/", ".env", "*.pem")).results).toEqual(["=.env,a.pem,src", "=a.txt"]);
  });

  test("gets a file with the very grant that its refusal named", async () => {
    const world = fileWorld();
    const paths = ["app/[id]/(page) *.tsx", ".aws/credentials", "keys/{a,b}.pem"];
    for (const path of paths) world.inProject(path, "text");
    const steps = paths.map((path) => `read|$P/${path}`);
    const { warnings } = await (await start({}, world)).hook(...steps);
    const read = warnings.flatMap((warning) => JSON.parse(warning.match(/The grant (.*) would/)[1]).read);
    expect((await (await start({ read }, world)).hook(...steps)).results).toEqual(["=text", "=text", "=text"]);
  });

  test("follows links that stay inside, and the link by which the agent knows the project", async () => {
    const world = fileWorld();
    symlinkSync("src", join(world.project, "lib"));
    symlinkSync("project", join(world.root, "alias"));
    const { hook } = await start({ read: ["**"] }, world, { cwd: join(world.root, "alias") });
    expect(await hook("read|$P/lib/a.txt", "readlink|$P/lib", "read|$R/alias/src/a.txt")).toMatchObject({
      results: ["=alpha", "=src", "=alpha"],
      warnings: [],
    });
  });

  test("loses a file when a secret's link comes to lead to it, unless a glob names either", async () => {
    const world = fileWorld();
    const { hook } = await start({ read: ["**"] }, world);
    expect((await hook("read|$P/src/a.txt")).results).toEqual(["=alpha"]);
    symlinkSync("src/a.txt", join(world.project, ".env"));
    expect((await hook("read|$P/src/a.txt", "list|$P/src")).results).toEqual(["EACCES", "="]);
    const byLink = await start({ read: ["**", ".env"] }, world);
    expect((await byLink.hook("read|$P/.env")).results).toEqual(["=alpha"]);
    const byTarget = await start({ read: ["src/a.txt"] }, world);
    expect((await byTarget.hook("read|$P/src/a.txt")).results).toEqual(["=alpha"]);
  });

  test("may probe the way to the workspace without a warning", async () => {
    const { hook } = await start();
    expect(await hook("stat|.", "stat|$R", "stat|$P", "mkdir|$R", "mkdir|/.barbless", `mkdir|${HOME}`)).toMatchObject({
      results: ["ok", "ok", "ok", "EEXIST", "EEXIST", "EEXIST"],
      warnings: [],
    });
  });

  test("keeps its own folders between engines, and loses no line that calls append side by side", async () => {
    const world = fileWorld();
    const hooks = [await start({}, world), await start({}, world)].map(({ hook }) => hook);
    const answers = await Promise.all(hooks.map((hook) => hook(...times(200, () => `append|${HOME}/.env|x`))));
    expect(new Set(answers.flatMap(({ results }) => results))).toEqual(new Set(["ok"]));
    expect((await hooks[0](`read|${HOME}/.env`)).results).toEqual([`=${"x".repeat(400)}`]);
  });

  test("is held to a quota of bytes over calls, gaps included, and can free it", async () => {
    const { hook } = await start();
    expect((await hook(`resize|${HOME}/a|${31 * MIB}`)).results).toEqual(["ok"]);
    const full = await hook(`write-mib|${TMP}/b|2`, `resize|${TMP}/c|${2 * MIB}`, `write-at|${TMP}/c|${2 * MIB}`);
    expect(full.results).toEqual(["EDQUOT", "EDQUOT", "EDQUOT"]);
    expect(full.warnings).toEqual([expect.stringContaining("may not keep over 32 MiB")]);
    expect((await hook(`write|${TMP}/b|x`, `remove|${HOME}/a`, `write-mib|${TMP}/b|2`)).results).toEqual([
      "ok",
      "ok",
      "ok",
    ]);
  });

  test("is held to a quota of entries", async () => {
    const { hook } = await start();
    const { results } = await hook(...times(PRIVATE_QUOTA_ENTRIES + 1, (i) => `mkdir|${TMP}/${i}`));
    expect(results.indexOf("EDQUOT")).toBe(PRIVATE_QUOTA_ENTRIES);
    expect((await hook(`write|${HOME}/a|x`)).results).toEqual(["EDQUOT"]);
  });

  test("is held to a number of bytes and of changes in each call", async () => {
    const { hook, project } = await start(EVERYTHING);
    const large = await hook(
      `resize|$P/a|${60 * MIB}`,
      `resize|$P/b|${5 * MIB}`,
      `write-at|$P/b|${2 ** 50}`,
      `resize|$P/b|${2n ** 63n}`,
    );
    expect(large.results).toEqual(["ok", "EDQUOT", "EDQUOT", "EINVAL"]);
    expect(large.warnings).toEqual([expect.stringContaining("over 64 MiB in one call")]);
    expect(statSync(join(project, "b")).size).toBe(0);
    const { results } = await hook("enter|$P", ...times(MAX_CHANGES + 1, () => "touch|a"));
    expect(results.indexOf("EDQUOT")).toBe(MAX_CHANGES + 1);
  });

  test("is held to a number of open files, and leaves none open", async (context) => {
    if (process.platform !== "linux") skipBecause(context, "only Linux shows a process's descriptors");
    const { hook } = await start({ read: ["**"] });
    await hook("stat|$P");
    const openBefore = readdirSync("/proc/self/fd").length;
    const { results, warnings } = await hook(...times(MAX_OPEN_FILES + 1, () => "hold|$P/src/a.txt"));
    expect(results.lastIndexOf("ok")).toBe(MAX_OPEN_FILES - 1);
    expect(warnings).toEqual([expect.stringContaining("files open")]);
    expect(readdirSync("/proc/self/fd").length).toBeLessThan(openBefore + MAX_OPEN_FILES / 2);
  });
});
