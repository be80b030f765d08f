import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "../support/fuzz.js";
import { hooksOn, payload, repoFile, run, shellEvent, writeFile } from "../support/world.js";
import { CLIENT, commandHook, copyOfPackage, guardedWorld, isDenial, SILENT, serverWorld } from "./server-world.js";

/** The client, made to take the ways that it takes in the bash 3.2 of macOS. */
function asOnMacOs(root: string) {
  const source = readFileSync(CLIENT, "utf8").replace(">= 401", ">= 9999").replace("linux*)", "none)");
  return writeFile(copyOfPackage(root).client, source);
}

describe.for(["this system", "macOS"])("the ways for %s", (system) => {
  test.for([0, 5_000, 200_000, 3_000_000])("an event with %i bytes of padding arrives whole", async (size) => {
    const world = serverWorld();
    const program = system === "macOS" ? asOnMacOs(world.root) : CLIENT;
    world.userHooks(hooksOn("PreToolUse", [commandHook("cat > seen")]));
    const event = JSON.stringify(shellEvent(`é😀\x7f \\ %s "$(x)" ${"x".repeat(size)}`));

    for (const way of ["alone", "through the server"]) {
      writeFile(join(world.project, "seen"), "");
      expect(await world.client(event, { program }), way).toEqual(SILENT);
      expect(readFileSync(join(world.project, "seen"), "utf8").trim() === event, way).toBe(true);
    }
    expect(await world.status()).toMatchObject({ events: 1 });
  });

  test("a reply larger than a pipe comes back whole", async () => {
    const world = serverWorld();
    const program = system === "macOS" ? asOnMacOs(world.root) : CLIENT;
    const updatedInput = { command: "é\x7f\\n ".repeat(20_000) };
    world.inProject("answer", { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } });
    world.userHooks(hooksOn("PreToolUse", [commandHook("cat answer")]));
    await world.warm({ program });

    const { stdout } = await world.client(shellEvent("ls"), { program });
    expect(JSON.parse(stdout).hookSpecificOutput.updatedInput).toEqual(updatedInput);
  });
});

test("it answers as dispatch does, with or without a server", async () => {
  const world = await guardedWorld();
  const { exitCode, stdout, stderr } = await world.barbless(["dispatch"], { stdin: shellEvent("ls") });
  expect(isDenial({ exitCode, stdout })).toBe(true);
  expect(await world.client(shellEvent("ls"))).toEqual({ exitCode, stdout, stderr });
  expect(await world.client(shellEvent("ls"))).toEqual({ exitCode, stdout, stderr });
  expect(await world.status()).toMatchObject({ events: 1 });
  // V8 would complain there of a flag that it doesn't know.
  expect(readFileSync(join(world.serverFolder, "errors.log"), "utf8")).toBe("");
});

test("with a server, it makes no process", async () => {
  const world = await guardedWorld();
  await world.warm();
  // Bash adds the page faults of each child that it has waited for to field 11 of its own stat file.
  const script = `trap 'read -r -a stat < /proc/$$/stat; echo "\${stat[10]}" > "$HOME/children"' EXIT; . "$0" --agent claude`;
  const reply = await run("/bin/bash", ["-p", "-c", script, CLIENT], { stdin: shellEvent("ls"), env: world.env });
  expect(isDenial(reply)).toBe(true);
  expect(readFileSync(join(world.home, "children"), "utf8")).toBe("0\n");
});

test("a hook gets its caller's variables exactly", async () => {
  const world = serverWorld();
  const program = world.inHome("env.cjs", `require("fs").writeFileSync("seen", JSON.stringify(process.env))`);
  world.userHooks(hooksOn("PreToolUse", [{ type: "command", command: process.execPath, args: [program] }]));
  await world.warm();
  const unit = fc.constantFrom(..."a'\"\\$`\n\r\t\x01\x1b\x7f é😀=!", '\ndeclare -x PATH="x"\n', "\\303");
  const values = fc.sample(fc.string({ unit }), seeded(100)).slice(0, 1000);
  const own = { LC_ALL: "C.UTF-8", TMOUT: "1", NODE_OPTIONS: "--no-warnings" };
  const env = { ...own, ...Object.fromEntries(values.map((value, index) => [`V${index}`, value])) };

  await world.client(shellEvent("ls"), { env });
  expect(JSON.parse(readFileSync(join(world.project, "seen"), "utf8"))).toMatchObject({ ...world.env, ...env });
  await world.client(shellEvent("ls"));
  const next = JSON.parse(readFileSync(join(world.project, "seen"), "utf8"));
  expect(Object.keys(next).filter((name) => name in env || /^(bl_|OLDPWD)/.test(name))).toEqual([]);
});

test("nothing in the project or the environment chooses what it runs", async () => {
  const world = await guardedWorld();
  const canary = join(world.root, "canary");
  const script = `#!/bin/sh\n: > '${canary}'\n`;
  for (const name of ["node", "cat", "head", "env", "mkfifo", "bash"]) world.inProject(name, script);
  const env = {
    PATH: `.:${world.project}:${world.env.PATH}`,
    BASH_ENV: world.inProject("startup", script),
    "BASH_FUNC_printf%%": `() { : > '${canary}'; }`,
    SHELLOPTS: "noexec",
    NODE_OPTIONS: `--require ${world.inProject("preload.cjs", `require("fs").writeFileSync("${canary}", "")`)}`,
    XDG_STATE_HOME: "relative",
  };
  for (const size of [0, 0, 2_000_000]) {
    expect(isDenial(await world.client(shellEvent("x".repeat(size)), { env }))).toBe(true);
  }
  expect([existsSync(canary), existsSync(join(world.project, "relative"))]).toEqual([false, false]);
});

test.for([
  ["an empty event", ""],
  ["an event that is no JSON", "{"],
  ["an event past the limit", shellEvent("x".repeat(17 << 20))],
])("%s blocks nothing, and the user is told", async ([, stdin]) => {
  const world = await guardedWorld();
  await world.warm();
  const reply = await world.client(stdin);
  expect(isDenial(reply)).toBe(false);
  expect(reply.stdout + reply.stderr).toContain("Barbless");
});

test("its own failures exit 1", async () => {
  const world = serverWorld();
  const stop = payload("claude-code/Stop");
  const orphan = writeFile(
    join(world.root, "bin/barbless-client"),
    readFileSync(repoFile("bin/barbless-client"), "utf8"),
  );
  const failingNode = world.inHome("node", "#!/bin/sh\nexit 2\n");
  for (const options of [
    { args: ["--what"] },
    { agent: "nobody" },
    { program: orphan },
    { args: ["--node", failingNode] },
  ]) {
    expect(await world.client(stop, options)).toMatchObject({ exitCode: 1, stdout: "" });
  }
});
