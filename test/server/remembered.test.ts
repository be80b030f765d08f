// The server remembers the last environment and the last of Grok's files that it parsed. No caller may notice.
import { existsSync, mkdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { trustFile } from "../../src/agents/grok/trust.js";
import { parseRequest } from "../../src/server/request.js";
import { seeded } from "../support/fuzz.js";
import { hooksOn, shellEvent } from "../support/world.js";
import { commandHook, serverWorld } from "./server-world.js";

/** Each character of a field stands for one byte. */
const environmentIn = (fields: string[]) =>
  parseRequest(["cwd=/", ...fields, "event={}"].map((field) => Buffer.from(field, "latin1"))).env;

test("a request's variables are its own, whatever came before", () => {
  const value = fc.constantFrom("", "a", "b", "=", "\xe9", "\xc3\xa9", "\xff", "\xc3", "\nenv=B=b");
  const step = fc.record({ way: fc.constantFrom("export", "set", "remove"), name: fc.constantFrom("A", "B"), value });
  const fieldOf = ({ way, name, value }) =>
    ({ export: `exports=declare -x ${name}="${value}"\n`, set: `env=${name}=${value}`, remove: `env=${name}` })[way];
  fc.assert(
    fc.property(fc.array(fc.array(step, { maxLength: 3 })), (requests) => {
      for (const steps of requests) {
        const plain = {};
        for (const { way, name, value } of steps) {
          if (way === "remove") delete plain[name];
          else plain[name] = Buffer.from(value, "latin1").toString();
        }
        for (const time of ["parsed", "remembered"]) expect(environmentIn(steps.map(fieldOf)), time).toEqual(plain);
      }
    }),
    seeded(200),
  );
});

test("what is remembered can't be changed by those who get it", () => {
  const env = environmentIn(["env=A=a"]);
  expect(environmentIn(["env=A=a"])).toBe(env);
  expect(() => Object.assign(env, { A: "b" })).toThrow(TypeError);

  const read = () => trustFile.parse('[folders."/nowhere/a"]\ntrusted = true\n', { home: "/home" });
  read().folders.length = 0;
  expect(read().folders).toEqual(["/nowhere/a"]);
});

test("a changed, removed or non-UTF-8 variable counts on the next event, and a hook's own do not stay", async () => {
  const world = serverWorld();
  const noting = (file: string) => commandHook(`(printenv V || echo unset) > ${file}`);
  world.userHooks(hooksOn("PreToolUse", [{ ...noting("own"), env: { V: "own" } }, noting("seen")]));
  await world.warm();
  const cases = [
    ["export V=one", "one"],
    ["export V=one", "one"],
    ["export V=two", "two"],
    ["unset V", "unset"],
    ["unset V", "unset"],
    ["export V=", ""],
    ["export V=$'\\303\\251'", "é"],
    ["export V=$'\\351'", "\ufffd"],
    ["export V=$'\\351\\377'", "\ufffd\ufffd"],
    ["export V=$'\\303\\251'", "é"],
  ];
  for (const [setting, value] of cases) {
    await world.clientUnder(["/bin/bash", "-c", `${setting}; exec "$@"`, "-"], shellEvent("ls"));
    const seen = ["own", "seen"].map((file) => readFileSync(join(world.project, file), "utf8"));
    expect(seen, setting).toEqual(["own\n", `${value}\n`]);
  }
  expect(await world.status()).toMatchObject({ events: cases.length });
});

test("an edit to one of Grok's files counts on the next event, even with the same size and time", async () => {
  const world = serverWorld();
  const file = join(world.root, "ran");
  const noting = (name: string) => hooksOn("PreToolUse", [commandHook(`echo ${name} >> '${file}'`)]);
  world.inHome(".claude/settings.json", noting("claude"));
  world.inProject(".grok/hooks/theirs.json", noting("project"));
  mkdirSync(join(world.project, ".git"));
  await world.barbless(["trust", "--yes"]);
  const env = { GROK_HOOK_EVENT: "pre_tool_use", GROK_WORKSPACE_ROOT: world.project };
  await world.warm();

  const trusted = (word: string) => ["trusted_folders.toml", `[folders."${world.project}"]\ntrusted = ${word}\n`];
  const switched = (key: string, word: string) => ["config.toml", `${key} = ${word}\n`];
  // Barbless runs the hooks that Grok doesn't.
  const cases = [
    [trusted("true "), []],
    [trusted("false"), ["project"]],
    [trusted("true "), []],
    [trusted("[true"), ["project"]],
    [trusted("true "), []],
    [["trusted_folders.toml"], ["project"]],
    [switched("folder_trust.enabled", "false"), []],
    [switched("folder_trust.enabled", "true "), ["project"]],
    [switched("compat.claude.hooks ", "false"), ["claude", "project"]],
    [switched("compat.claude.hooks ", "[true"), ["project"]],
    [switched("compat.claude.hooks ", "false"), ["claude", "project"]],
    [["config.toml"], ["project"]],
  ];
  for (const [[name, text], names] of cases) {
    if (text === undefined) rmSync(join(world.home, ".grok", name));
    else utimesSync(world.inHome(`.grok/${name}`, text), 1, 1);
    rmSync(file, { force: true });
    await world.client(shellEvent("ls", "grok"), { agent: "grok", args: ["--sources", "claude"], env });
    const ran = existsSync(file) ? readFileSync(file, "utf8").trim().split("\n").sort() : [];
    expect(ran, `${name}: ${text}`).toEqual(names);
  }
  expect(await world.status()).toMatchObject({ events: cases.length });
});
