import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { appendSection } from "../../../src/commands/publishing/custom-section.js";
import { inspect } from "../../../src/commands/publishing/inspect.js";
import { declaredManifest, readManifest, withManifest } from "../../../src/commands/publishing/manifest.js";
import { signHook, verifiedSigner } from "../../../src/commands/publishing/signature.js";
import { parseSource } from "../../../src/commands/publishing/sources/source.js";
import { sha256 } from "../../../src/system/digest.js";
import { InputError } from "../../../src/system/errors.js";
import { makeWorld } from "../../support/world.js";
import { DENIER, flipped, guard, newKey } from "./support/hooks.js";

const withRawManifest = (fields: object) =>
  appendSection(
    DENIER,
    "barbless-manifest",
    Buffer.from(JSON.stringify({ format: 1, name: "a", version: "1.0.0", wit: "1.1.0", ...fields })),
  );

describe("manifest", () => {
  test("comes back as it went in, and a second one replaces the first and its signature", () => {
    const manifest = { name: "b", version: "2.0.0", description: "Ünï", events: { Stop: "*" }, grants: { git: true } };
    const binary = withManifest(guard({}, newKey()), manifest);
    expect(readManifest(binary)).toEqual({ ...manifest, wit: "1.1.0" });
    expect(verifiedSigner(binary)).toBeUndefined();
    expect(readManifest(DENIER)).toBeUndefined();
  });

  test.each([
    [{ name: "../../.bashrc" }, "name: Use up to 64"],
    [{ version: "1.0.0/../x" }, "version: Use a version"],
    [{ events: { "Pre\u001bTool": "*" } }, "Use an event's name"],
    [{ grants: { root: true } }, "grants: Unrecognized key"],
    [{ description: "x".repeat(70_000) }, "larger than 64 KiB"],
    [{ format: 2 }, "format 2, newer than this release's 1. Upgrade Barbless."],
    [{ wit: "1.10.0" }, "needs barbless:hook 1.10.0, newer than this release's 1.1.0. Upgrade Barbless."],
  ])("refuses fault %#", (fields, message) => {
    expect(() => inspect(withRawManifest(fields), "x.wasm")).toThrow(message);
  });

  test("two manifests are refused, so that no two readers can differ", () => {
    expect(() => inspect(appendSection(guard(), "barbless-manifest", Buffer.from("{}")), "x")).toThrow("there are two");
  });

  test("is declared in a file beside the source, as people save it", () => {
    const world = makeWorld();
    const source = join(world.project, "My Guard.ts");
    expect(declaredManifest(source, ["Stop"])).toMatchObject({
      name: "my-guard",
      version: "0.0.0",
      events: { Stop: "*" },
    });
    world.inProject("My Guard.manifest.json", '\ufeff{\r\n// why\r\n"version": "1.2.3",}\r\n');
    expect(declaredManifest(source).version).toBe("1.2.3");
    const file = world.inProject("My Guard.manifest.json", { grant: {} });
    expect(() => declaredManifest(source)).toThrow(`${file}, top level: Unrecognized key: "grant".`);
  });
});

describe("signature", () => {
  const author = newKey();
  const signed = guard({}, author);

  test("names its signer, and signing again replaces it", () => {
    const other = newKey();
    expect(verifiedSigner(signed)).toBe(author.signer);
    expect(signHook(signed, other.key)).toEqual(guard({}, other));
  });

  test("no byte can change and leave the author's signature standing", () => {
    for (let at = 0; at < signed.length; at++) {
      try {
        expect(inspect(flipped(signed, at), "x").signer, `byte ${at}`).toBeNull();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }
  });

  test("nothing can be added after it", () => {
    expect(() => verifiedSigner(appendSection(signed, "more", Buffer.of(1)))).toThrow("does not match its signature");
    const twice = Buffer.concat([signed, signed.subarray(guard().length)]);
    expect(() => verifiedSigner(twice)).toThrow("does not match its signature");
  });

  test("keygen makes a private file and never replaces it; publish --output signs with it", async () => {
    const world = makeWorld();
    const file = world.inProject("guard.wasm", guard());
    expect((await world.barbless(["publish", file, "--sign", "-o", "out.wasm"])).stderr).toContain("barbless keygen");
    const signer = /ed25519:\S+/.exec((await world.barbless(["keygen"])).stdout)[0];
    expect(statSync(join(world.home, ".local/share/barbless/signing-key.pem")).mode & 0o777).toBe(0o600);
    expect((await world.barbless(["keygen"])).stdout).toContain(signer);
    await world.barbless(["publish", file, "--sign", "-o", "out.wasm"]);
    expect(verifiedSigner(readFileSync(join(world.project, "out.wasm")))).toBe(signer);
    expect((await world.barbless(["publish", file, "--key", file, "-o", "x"])).stderr).toContain("not an Ed25519");
  });
});

describe("inspect", () => {
  test("--json has the manifest, the digest, the signer and the real imports", async () => {
    const world = makeWorld();
    const author = newKey();
    const binary = guard({ grants: { net: ["example.com"] } }, author);
    world.inProject("guard.wasm", binary);
    expect(JSON.parse((await world.barbless(["inspect", "guard.wasm", "--json"])).stdout)).toEqual({
      manifest: {
        name: "guard",
        version: "1.0.0",
        description: "",
        events: { PreToolUse: "Bash" },
        grants: { net: ["example.com"] },
        wit: "1.1.0",
      },
      sha256: sha256(binary),
      size: binary.length,
      signer: author.signer,
      kind: "typed",
      imports: ["barbless:hook/types@1.1.0"],
      exports: ["barbless:hook/handler@1.1.0"],
    });
  });

  test("a manifest's text can't steer the terminal or pose as another row", async () => {
    const world = makeWorld();
    world.inProject("guard.wasm", guard({ description: "\u001b[2J\u009b\u202e\n  Signer    ed25519:fake" }));
    const { stdout } = await world.barbless(["inspect", "guard.wasm"]);
    expect(stdout).toContain("About     \\u001b[2J\\u009b\\u202e\\n  Signer    ed25519:fake\n");
    expect((await world.barbless(["inspect", "guard.wasm", "--json"])).stdout).toContain("\\u001b[2J\\u009b\\u202e");
  });
});

describe("sources", () => {
  test.each([
    ["localhost:5000/a/b:1.0", "oci"],
    ["registry.example/a.wasm", "oci"],
    ["npm:guard@^1.2", "npm"],
    ["@team/guard", "npm"],
    ["https://example.com/a.wasm", "url"],
    ["guard.wasm", "path"],
    ["out/guard-1.0.0.tgz", "path"],
    ["./shell-guard", "path"],
    ["shell-guard", "readyMade"],
  ])("%s is %s", (text, kind) => {
    expect(parseSource(text).kind).toBe(kind);
  });

  test.each([
    "npm:a@file:../b",
    "npm:a@../b",
    "npm:a@.",
    "npm:a@b.tgz",
    "npm:a.tgz",
    "npm:--prefix",
    "npm:a@user/repo",
    "npm:a@git+ssh://h/r",
    "barbless:../x",
    "file:///a.wasm",
  ])("%s is nothing", (text) => expect(() => parseSource(text)).toThrow("names no hook"));
});
