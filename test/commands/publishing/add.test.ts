import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { sha256 } from "../../../src/system/digest.js";
import { makeWorld } from "../../support/world.js";
import {
  DENIER,
  filesUnder,
  firstHandler,
  flipped,
  guard,
  judge,
  newKey,
  projectConfig,
  readConfig,
  userConfig,
} from "./support/hooks.js";

/** Where the handler has `i32.const -8`. */
const DENIER_CODE = Buffer.from(DENIER).indexOf(Buffer.of(0x41, 0x78, 0x71));

function user() {
  const world = makeWorld();
  const add = (binary: Uint8Array, ...flags: string[]) =>
    world.barbless(["add", world.inProject("guard.wasm", binary), ...flags]);
  const edit = (change: (config) => void) => {
    const config = readConfig(userConfig(world));
    change(config);
    writeFileSync(userConfig(world), JSON.stringify(config, null, 2));
  };
  return { world, add, edit, config: userConfig(world) };
}

describe("a first add", () => {
  test("shows what the hook asks for, pins it, and the hook denies until a byte of it changes", async () => {
    const { world, add, config } = user();
    const author = newKey();
    const binary = guard({ grants: { git: true }, timeout: 9 }, author);
    const { stdout } = await add(binary, "--yes", "--hook-config", '{"a":1}');
    expect(stdout).toMatch(/Runs on +PreToolUse, for Bash\n +Asks to +see git's branch and status\n +Limits +9 s/);
    const module = `./modules/guard-${sha256(binary).slice(0, 12)}.wasm`;
    const pins = { from: join(world.project, "guard.wasm"), sha256: sha256(binary), signer: author.signer };
    const handler = {
      type: "wasm",
      name: "guard",
      module,
      ...pins,
      config: { a: 1 },
      grants: { git: true },
      timeout: 9,
    };
    expect(readConfig(config)).toEqual({ version: 1, hooks: { PreToolUse: [{ matcher: "Bash", hooks: [handler] }] } });
    expect(await judge(world)).toMatchObject({ decision: "deny", reason: "denied", messages: [] });
    expect((await add(binary)).stdout).toBe("guard is up to date.\n");

    writeFileSync(join(dirname(config), module), flipped(binary));
    const outcome = await judge(world);
    expect(outcome.decision).toBe("pass");
    expect(outcome.messages.join()).toMatch(/has changed: its SHA-256 is \w+, not the pinned/);
    await add(binary, "--yes");
    expect((await judge(world)).decision).toBe("deny");
  });

  test("writes nothing without a yes", async () => {
    const { world, config } = user();
    const file = world.inProject("guard.wasm", guard());
    for (const stdin of ["", "n\n"]) {
      expect(await world.barbless(["add", file], { stdin })).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining("--yes"),
      });
    }
    expect(filesUnder(world.home)).toEqual([]);
    await world.barbless(["add", file], { stdin: "y\n" });
    expect(firstHandler(config).name).toBe("guard");
  });

  test.each([
    ["a flipped byte under a signature", flipped(guard({}, newKey())), [], "changed after it was signed"],
    ["a flipped byte under --sha256", flipped(guard()), ["--sha256", sha256(guard())], "has changed or is damaged"],
    ["another signer than --signer", guard({}, newKey()), ["--signer", newKey().signer], "the signer must be"],
    ["half a file", guard().subarray(0, 500), [], "cut short"],
    ["code that is not valid", Buffer.from(DENIER).fill(0xff, DENIER_CODE, DENIER_CODE + 2), [], "guard.wasm"],
    ["a path for a name", guard(), ["--name", "../x"], "not plain"],
    ["a matcher that can't match", guard({ events: { PreToolUse: "(" } }), [], "would not run"],
    ["a misspelt event", guard(), ["--event", "PreTooluse"], "No agent has an event"],
    ["an unknown grant", guard(), ["--grants", '{"root":true}'], "Unrecognized key"],
  ])("refuses %s", async (_, binary, flags, reason) => {
    const { world, add } = user();
    expect(await add(binary, "--yes", ...flags)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(reason),
    });
    expect(filesUnder(world.home)).toEqual([]);
  });

  test("a hook with no manifest is named after its file, and runs where --event says", async () => {
    const { add, config } = user();
    await add(DENIER, "--yes");
    expect(Object.keys(readConfig(config).hooks)).toHaveLength(12);
    await add(DENIER, "--yes", "--event", "PreToolUse", "--matcher", "Edit");
    expect(Object.values(readConfig(config).hooks).flat()).toMatchObject([
      { matcher: "Edit", hooks: [{ name: "guard" }] },
    ]);
  });
});

describe("the config's text", () => {
  test("keeps its mark, comments, tabs, line ends, other hooks and link", async () => {
    const { world, add, config } = user();
    const lines = [
      "\ufeff{",
      "\t// mine",
      '\t"hooks": {',
      '\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }],',
      '\t\t"PreToolUse": []',
      "\t}",
      "}",
      "",
    ];
    mkdirSync(dirname(config), { recursive: true });
    symlinkSync(world.inHome("dotfiles/hooks.json", lines.join("\r\n")), config);
    await add(guard(), "--yes");
    const text = readFileSync(config, "utf8");
    expect(text.startsWith(`${lines.slice(0, 4).join("\r\n")}\r\n\t\t"PreToolUse": [\r\n\t\t\t{`)).toBe(true);
    expect(text).not.toMatch(/[^\r]\n/);
    expect(lstatSync(config).isSymbolicLink()).toBe(true);
  });

  test.each(["", "// nothing yet", "{}"])("may be %j", async (text) => {
    const { world, add, config } = user();
    world.inHome(".config/barbless/hooks.json", text);
    await add(guard(), "--yes");
    expect(firstHandler(config).name).toBe("guard");
  });

  test.each([
    ['{\n"hooks": {', "line 2"],
    ['{"hooks": []}', "must be an object"],
    ['{"version": 2}', "Upgrade Barbless"],
    ['{"hooks": {"PreToolUse": {}}}', "must be a list"],
    ['{"hooks": {}, "hooks": {}}', "twice"],
  ])("is left alone if it is %j", async (text, reason) => {
    const { world, add, config } = user();
    world.inHome(".config/barbless/hooks.json", text);
    expect((await add(guard(), "--yes")).stderr).toContain(reason);
    expect(readFileSync(config, "utf8")).toBe(text);
    expect(filesUnder(dirname(config))).toEqual(["hooks.json"]);
  });

  test("loses nothing to commands that run at once", async () => {
    const { world, config } = user();
    const names = ["a", "b", "c", "d"];
    await Promise.all(
      names.map((name) => world.barbless(["add", world.inProject(`${name}.wasm`, guard({ name })), "-y"])),
    );
    expect(
      readConfig(config)
        .hooks.PreToolUse.map(({ hooks }) => hooks[0].name)
        .sort(),
    ).toEqual(names);
  });
});

describe("an update", () => {
  test("must keep the signer, whatever --yes says", async () => {
    const { add, config } = user();
    const [author, other] = [newKey(), newKey()];
    await add(guard({}, author), "--yes");
    for (const key of [other, undefined]) {
      expect((await add(guard({ version: "2.0.0" }, key), "--yes", "--replace")).stderr).toContain(
        `pins the signer ${author.signer}`,
      );
    }
    expect(firstHandler(config).sha256).toBe(sha256(guard({}, author)));
    await add(guard({ version: "2.0.0" }, other), "--yes", "--signer", other.signer);
    expect(firstHandler(config).signer).toBe(other.signer);
  });

  test("asks about more grants, other bytes and an older version", async () => {
    const { add, config } = user();
    await add(guard({ grants: { git: true } }), "--yes");
    const more = await add(guard({ grants: { git: true, net: ["example.com:8443"] } }));
    expect(more.stdout).toMatch(
      /the same version, with other bytes\n +NEW +it asks to reach the host example.com:8443\nAdd it/,
    );
    expect(firstHandler(config).grants).toEqual({ git: true });
    expect((await add(guard({ version: "0.9.0" }))).stdout).toContain("1.0.0, which is newer");
  });

  test("follows the manifest, keeps what the user set, and removes the old module", async () => {
    const { add, edit, config } = user();
    await add(
      guard({
        events: { PreToolUse: "Bash", PostToolUse: "Edit", Stop: "*", PreCompact: "*" },
        grants: { git: true, allow: true },
        timeout: 5,
      }),
      "-y",
    );
    edit(({ hooks }) => {
      delete hooks.PreCompact;
      hooks.PreToolUse[0].matcher = "Bash|Read";
      Object.assign(hooks.PreToolUse[0].hooks[0], {
        onFailure: "block",
        config: 1,
        grants: { git: true, env: ["CI"] },
      });
    });
    const events = { PreToolUse: "Bash", PostToolUse: "Write", SessionStart: "*", PreCompact: "*" };
    const next = guard({ version: "2.0.0", events, grants: { allow: true, rewrite: true }, timeout: 7 });
    await add(next, "-y");

    const { hooks } = readConfig(config);
    expect(hooks).toMatchObject({
      PreToolUse: [
        { matcher: "Bash|Read", hooks: [{ sha256: sha256(next), onFailure: "block", config: 1, timeout: 7 }] },
      ],
      PostToolUse: [{ matcher: "Write", hooks: [{ sha256: sha256(next) }] }],
      SessionStart: [{ hooks: [{ sha256: sha256(next) }] }],
    });
    expect(Object.keys(hooks).sort()).toEqual(["PostToolUse", "PreToolUse", "SessionStart"]);
    expect(firstHandler(config).grants).toEqual({ env: ["CI"], rewrite: true });
    expect(filesUnder(join(dirname(config), "modules"))).toEqual([`guard-${sha256(next).slice(0, 12)}.wasm`]);
  });

  test("a stranger's hook can't take another's place by its name", async () => {
    const { add, edit, config } = user();
    await add(guard(), "-y");
    edit(({ hooks }) => (hooks.PreToolUse[0].hooks[0].from = "npm:guard@1.0.0"));
    const stranger = guard({ version: "9.0.0" });
    expect((await add(stranger, "-y")).stderr).toContain("is from npm:guard, and this one from a path");
    await add(stranger, "-y", "--replace");
    expect(firstHandler(config).sha256).toBe(sha256(stranger));
    edit(({ hooks }) => (hooks.PreToolUse[0].hooks[0].module = "./mine.ts"));
    expect((await add(guard(), "-y", "--replace")).stderr).toContain("written by hand");
  });
});

describe("--project", () => {
  test("keeps a module from a path in the project, and names no folder of this machine", async () => {
    const { world, add } = user();
    await add(guard(), "--yes", "--project");
    expect(readFileSync(projectConfig(world), "utf8")).not.toContain(world.root);
    expect(filesUnder(join(world.project, ".barbless/vendor"))).toEqual([`guard-${sha256(guard()).slice(0, 12)}.wasm`]);
    expect(existsSync(userConfig(world))).toBe(false);
    expect((await judge(world)).decision).toBe("deny");
  });

  test.each([".barbless", ".barbless/hooks.json", ".barbless/vendor"])(
    "won't write through a link at %s",
    async (path) => {
      const { world, add } = user();
      const canary = world.inHome("outside/hooks.json", "{}");
      mkdirSync(dirname(join(world.project, path)), { recursive: true });
      symlinkSync(path.endsWith(".json") ? canary : dirname(canary), join(world.project, path));
      expect((await add(guard(), "--yes", "--project")).stderr).toContain("symbolic link");
      expect(filesUnder(dirname(canary))).toEqual(["hooks.json"]);
      expect(readFileSync(canary, "utf8")).toBe("{}");
    },
  );
});
