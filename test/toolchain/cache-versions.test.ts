import { appendFileSync, cpSync, existsSync, readdirSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cacheVersions } from "../../scripts/build-versions.js";
import { CACHE_VERSIONS, CompiledCache } from "../../src/sandbox/load/cache.js";
import { makeWorld, repoFile, run, writeFile } from "../support/world.js";

test("an edit changes the versions of just the programs that it shapes", async () => {
  const { root } = makeWorld();
  for (const path of ["src", "guest-sdk", "patterns", "hooks", "wit", "package.json", "tsconfig.json"]) {
    cpSync(repoFile(path), join(root, path), { recursive: true });
  }
  let before = await cacheVersions(root);
  const changed = async () => {
    const [earlier, now] = [before, await cacheVersions(root)];
    before = now;
    return Object.keys(now).filter((program) => now[program] !== earlier[program]);
  };
  const appending = (path: string, text = "globalThis.edited = true;") => {
    appendFileSync(join(root, path), text);
    return changed();
  };
  const installing = (name: string, dependencies = {}) => {
    writeFile(join(root, "node_modules", name, "package.json"), { version: "99.0.0", dependencies });
    return changed();
  };

  expect(await appending("src/engine/engine.ts")).toEqual([]);
  expect(await appending("src/sandbox/meter/meter-module.ts", "// A comment.\nexport function unused() {}")).toEqual(
    [],
  );
  expect(await appending("src/sandbox/meter/meter-function.ts")).toEqual(["compiler"]);
  expect(await appending("guest-sdk/runtime/web/intl.ts")).toEqual(["bundler", "readyMade"]);
  expect(await appending("src/toolchain/snapshotter.entry.ts")).toEqual(["snapshotter", "readyMade"]);
  expect(await appending("wit/world.wit", "interface more {}")).toEqual(["snapshotter", "compiler", "readyMade"]);
  expect(await appending("patterns/guarded-paths.ts")).toEqual(["bundler", "gitViews", "readyMade"]);
  expect(await appending("src/sandbox/jail/git/records.ts")).toEqual(["gitViews"]);
  expect(await appending("hooks/shell-guard/hook.ts")).toEqual(["readyMade"]);
  expect(await installing("commander")).toEqual([]);
  expect(await installing("esbuild")).toEqual(["bundler", "readyMade"]);
  expect(await installing("whatwg-url", { beneath: "*" })).toEqual(["bundler", "readyMade"]);
  expect(await installing("beneath")).toEqual(["bundler", "readyMade"]);
  expect(await installing("componentize-qjs")).toEqual(["snapshotter", "readyMade"]);
  expect(await installing("@bytecodealliance/jco-transpile")).toEqual(["compiler"]);
});

test("the cache uses the versions of this source, and a build of the same source touches no file", async () => {
  expect(CACHE_VERSIONS).toEqual(await cacheVersions(repoFile("")));
  const times = () => readdirSync(repoFile("dist")).map((name) => [name, statSync(repoFile(`dist/${name}`)).ctimeMs]);
  const before = times();
  expect(await run(process.execPath, [repoFile("scripts/build.js")])).toEqual({ exitCode: 0, stdout: "", stderr: "" });
  expect(times()).toEqual(before);
});

test("an entry of another version is a miss, and the oldest go once the cache is too large", () => {
  const { root } = makeWorld();
  const cache = new CompiledCache(root);
  new CompiledCache(root, "bundler").write("trials", "a", true);
  expect(cache.read("trials", "a")).toBeUndefined();
  cache.write("trials", "a", true);

  const stale = writeFile(join(root, "compiled-5-node20/cores-a"), "");
  utimesSync(stale, 0, 0);
  cache.prune();
  expect(existsSync(stale)).toBe(true);
  truncateSync(stale, 512 * 2 ** 20);
  utimesSync(stale, 0, 0);
  cache.prune();
  expect([existsSync(stale), cache.read("trials", "a")]).toEqual([false, true]);
});
