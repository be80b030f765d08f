import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { create } from "tar";
import { describe, expect, test } from "vitest";
import { checkedUrl } from "../../../src/commands/publishing/http.js";
import { hookInTarball } from "../../../src/commands/publishing/sources/npm.js";
import { sha256 } from "../../../src/system/digest.js";
import { MIB } from "../../../src/system/units.js";
import { hooksOn, makeWorld, writeFile } from "../../support/world.js";
import { filesUnder, firstHandler, flipped, guard, judge, newKey, projectConfig, userConfig } from "./support/hooks.js";
import { makeCertificate, serve } from "./support/servers.js";

function tarball(files: Record<string, unknown>) {
  const cwd = mkdtempSync(join(tmpdir(), "pack-"));
  for (const [name, content] of Object.entries(files)) writeFile(join(cwd, "package", name), content);
  create({ cwd, file: join(cwd, "a.tgz"), gzip: true, sync: true }, ["package"]);
  return readFileSync(join(cwd, "a.tgz"));
}

describe("https", () => {
  test("follows a redirect, and needs a certificate that the user trusts", async (context) => {
    const certificate = makeCertificate(context);
    const { origin } = await serve(
      (request, response) =>
        request.url === "/real" ? response.end(guard()) : response.writeHead(302, { location: "/real" }).end(),
      certificate,
    );
    const world = makeWorld();
    const args = ["add", `${origin}/guard.wasm`, "--yes"];
    expect((await world.barbless(args)).stderr).toMatch(/self.signed certificate/);
    await world.barbless(args, { env: { NODE_EXTRA_CA_CERTS: certificate.cert } });
    expect(firstHandler(userConfig(world))).toMatchObject({ from: args[1], sha256: sha256(guard()) });
  });

  test.each([
    [
      "broke off",
      (response) => response.writeHead(200, { "content-length": 9999 }).write(guard(), () => response.destroy()),
    ],
    ["limit of 64 MiB", (response) => response.writeHead(200, { "content-length": 65 * MIB }).write("x")],
    [
      "limit of 64 MiB",
      (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(Buffer.alloc(65 * MIB))),
    ],
    ["answered 404", (response) => response.writeHead(404).end()],
    ["is not WebAssembly", (response) => response.end("<html>Log in</html>")],
    ["redirected more than 5 times", (response) => response.writeHead(302, { location: "/" }).end()],
  ])("a download that %s leaves nothing behind", async (reason, answer) => {
    const { origin } = await serve((_, response) => answer(response));
    const world = makeWorld();
    expect(await world.barbless(["add", `${origin}/a.wasm`, "-y"])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(reason),
    });
    expect(filesUnder(world.home)).toEqual([]);
  });

  test.each([
    ["http://example.com/", "http://example.com/", "not https"],
    ["http://localhost.example.com/", "http://127.0.0.1/", "not https"],
    ["http://127.0.0.1:8080/", "https://example.com/", "pointed to this machine"],
    ["http://0x7f.1/", "https://example.com/", "pointed to this machine"],
    ["file:///a", "https://example.com/", "not https"],
    ["https://me:secret@example.com/", "https://example.com/", "holds a user name or a password"],
  ])("the address %s, named by %s, is refused", (address, base, reason) => {
    expect(() => checkedUrl(address, new URL(base))).toThrow(reason);
  });
});

describe("npm", () => {
  test("a package comes from the user's registry, not the project's, and none of its scripts runs", async () => {
    const world = makeWorld();
    const canary = join(world.root, "canary");
    const scripts = Object.fromEntries(
      ["preinstall", "postinstall", "prepack", "prepare"].map((name) => [name, `touch ${canary}`]),
    );
    const about = { name: "@team/guard", version: "1.2.0", scripts };
    const packed = tarball({ "package.json": about, "dist/guard.wasm": guard() });
    const registry = await serve((request, response) => {
      if (request.url.endsWith(".tgz")) return response.end(packed);
      if (!request.url.endsWith("guard")) return response.writeHead(404).end("{}");
      const versions = { "1.2.0": { ...about, dist: { tarball: `${registry.origin}/guard.tgz` } } };
      response.end(JSON.stringify({ name: about.name, "dist-tags": { latest: "1.2.0" }, versions }));
    });
    const decoy = await serve((_, response) => response.writeHead(404).end());
    // Only the global npmrc leads to the package. Every other way ends at the decoy, and none at a real registry.
    world.inHome("npm/etc/npmrc", `@team:registry=${registry.origin}\n`);
    const env = { npm_config_registry: decoy.origin, npm_config_prefix: join(world.home, "npm") };
    world.inProject("package.json", {});
    world.inProject(".npmrc", `@team:registry=${decoy.origin}\n`);

    await world.barbless(["add", "npm:@team/guard@^1", "--yes", "--project"], { env });
    expect(firstHandler(projectConfig(world))).toMatchObject({
      from: "npm:@team/guard@1.2.0",
      sha256: sha256(guard()),
    });
    const teammate = makeWorld(env);
    teammate.inProject(".barbless/hooks.json", readFileSync(projectConfig(world)));
    expect((await teammate.barbless(["fetch"])).stdout).toBe("guard: fetched from npm:@team/guard@1.2.0\n");
    expect((await teammate.barbless(["add", "@team/missing", "-y"])).stderr).toMatch(
      /npm could not get @team\/missing@latest: .*404/,
    );
    expect(existsSync(canary)).toBe(false);
    expect(decoy.requests).toEqual([]);
  });

  test("a local tarball may name its hook among several modules", async () => {
    const world = makeWorld();
    world.inProject(
      "a.tgz",
      tarball({ "package.json": { barbless: "./b.wasm" }, "a.wasm": "other", "b.wasm": guard() }),
    );
    await world.barbless(["add", "a.tgz", "--yes"]);
    expect(firstHandler(userConfig(world)).sha256).toBe(sha256(guard()));
  });

  test.each([
    ["must hold one .wasm", () => tarball({ "a.wasm": guard(), "b.wasm": guard() })],
    ["must hold one .wasm", () => tarball({ "package.json": { barbless: "../../guard.wasm" }, "guard.wasm": guard() })],
    ["no whole npm tarball", () => tarball({ "a.wasm": guard() }).subarray(0, 200)],
    ["no whole npm tarball", () => gzipSync(tarball({ "a.wasm": guard() }))],
    ["more than the limit of 128 MiB", () => Buffer.concat(Array(129).fill(gzipSync(Buffer.alloc(MIB))))],
  ])("a tarball is refused: %s", async (reason, make) => {
    await expect(hookInTarball(make(), "a.tgz")).rejects.toThrow(reason);
  });
});

describe("fetch", () => {
  const author = newKey();
  const binary = guard({}, author);
  const module = `./modules/guard-${sha256(binary).slice(0, 12)}.wasm`;

  async function clone(fields = {}, served = binary) {
    const server = await serve((_, response) => response.end(served));
    const world = makeWorld();
    const pinned = {
      type: "wasm",
      name: "guard",
      module,
      from: `${server.origin}/a.wasm`,
      sha256: sha256(binary),
      signer: author.signer,
    };
    world.inProject(".barbless/hooks.json", hooksOn("PreToolUse", [{ ...pinned, ...fields }]));
    return { world, server };
  }

  test("gets what dispatch never downloads, once, where git ignores it", async () => {
    const { world, server } = await clone();
    expect(await judge(world)).toMatchObject({
      decision: "pass",
      messages: [expect.stringContaining("barbless fetch")],
    });
    expect(server.requests).toEqual([]);
    expect((await world.barbless(["fetch"])).exitCode).toBe(0);
    expect((await judge(world)).decision).toBe("deny");
    expect((await world.barbless(["fetch"])).stdout).toBe("guard: already there\n");
    expect(server.requests).toHaveLength(1);
    expect(readFileSync(join(world.project, ".barbless/modules/.gitignore"), "utf8")).toBe("*\n");
  });

  test("--user restores the modules of a config that was copied to another machine", async () => {
    const { world } = await clone();
    cpSync(projectConfig(world), userConfig(world));
    await world.barbless(["fetch", "--user"]);
    expect(readFileSync(join(dirname(userConfig(world)), module))).toEqual(binary);
  });

  test.each([
    ["changed bytes", {}, "has changed or is damaged", flipped(binary)],
    ["another signer", { signer: newKey().signer }, "not signed by the signer", binary],
    ["no pin", { sha256: undefined }, "not pinned", binary],
    ["a module outside", { module: `../../home/${module.slice(2)}` }, '"module" must be', binary],
    ["a module elsewhere in the project", { module: "../.git/hooks/pre-commit" }, '"module" must be', binary],
    ["a path to read", { from: "../../home/secret.wasm" }, "fetch never reads", binary],
    ["a path for npm to read", { from: "npm:a@file:../home", name: "\u001b[2J" }, "names no hook", binary],
  ])("refuses %s", async (_, fields, reason, served) => {
    const { world } = await clone(fields, served);
    world.inHome("secret.wasm", binary);
    const before = filesUnder(world.root);
    const { exitCode, stdout } = await world.barbless(["fetch"]);
    expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: expect.stringContaining(reason) });
    expect(stdout).not.toContain("\u001b");
    expect(filesUnder(world.root)).toEqual(before);
  });

  test.each(["modules", module, "modules/.gitignore"])("follows no link at %s", async (path) => {
    const { world } = await clone();
    const link = join(world.project, ".barbless", path);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(path === "modules" ? world.home : join(world.home, "canary"), link);
    expect((await world.barbless(["fetch"])).stdout).toContain("symbolic link");
    expect(filesUnder(world.home)).toEqual([]);
  });
});
