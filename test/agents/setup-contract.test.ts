// What every profile's `setup` must do. A new agent is tested here by being in PROFILES.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PROFILES } from "../../src/agents/profiles.js";
import { clientFor, isInstalled, nativeHooks, userOf } from "../../src/agents/setup/index.js";
import { EXEC_VARIABLE } from "../../src/agents/setup-rules.js";
import { guardedLaunch } from "../../src/commands/setup/exec.js";
import { install, uninstall } from "../../src/commands/setup/install.js";
import { locate } from "../../src/config/place.js";
import { loadHooks } from "../../src/engine/load-hooks.js";
import { AGENTS } from "../../src/event/agent.js";
import { InputError } from "../../src/system/errors.js";
import { trustedByAgents } from "../../src/trust/agents-trust.js";
import { hooksOn, makeWorld, writeFile } from "../support/world.js";

describe.each(AGENTS)("%s", (agent) => {
  const { installation, launch, trustFile, onDemandEvents } = PROFILES[agent].setup;

  function newUser() {
    const { env, project } = makeWorld();
    const file = join(userOf(agent, env).folder, installation.file);
    const read = () => (existsSync(file) ? readFileSync(file, "utf8") : undefined);
    return { env, project, file, read, place: locate({ cwd: project, env }) };
  }

  test("a second install changes nothing, and uninstall undoes the first", async () => {
    const { env, read } = newUser();
    expect(isInstalled(agent, env)).toBe(false);
    await install(agent, { env });
    const once = read();
    expect(isInstalled(agent, env)).toBe(true);
    expect((await install(agent, { env }))[0]).toContain("already installed");
    expect(read()).toBe(once);

    uninstall(agent, { env });
    expect(isInstalled(agent, env)).toBe(false);
    expect(read() ?? "").not.toMatch(/barbless/i);
  });

  test.for([
    ["hooks", JSON.stringify(hooksOn("SessionStart", [{ type: "command", command: "./mine.sh" }]), null, "\t")],
    ["comments", '// mine\r\n{ "model": "x" /* why */ }'],
    ["code", "export default function mine() {}\n"],
  ])("a file with the user's %s is restored byte for byte, or left alone", async ([, before]) => {
    const { env, file, read } = newUser();
    writeFile(file, before);
    await install(agent, { env }).then(
      () => expect(uninstall(agent, { env })[0]).toContain("Removed"),
      (error) => expect(error.message).toContain(`${file} was left alone`),
    );
    expect(read()).toBe(before);
  });

  test("an installation from elsewhere is replaced whole", () => {
    const client = clientFor(agent);
    const old = installation.add("", { ...client, command: ["/it's old/barbless-client", "--agent", agent] });
    const fresh = installation.add(old, client);
    expect(fresh).not.toContain("old/barbless-client");
    expect(installation.eventsIn(fresh)).toEqual(client.events);
    expect(installation.remove(fresh)).toBe(installation.remove(old));
  });

  test("an event that is heard on demand is installed only for a hook on it", () => {
    const heard = (hooks) => installation.eventsIn(installation.add("", clientFor(agent, { hooks })));
    const added = heard(onDemandEvents.map((event) => ({ event, timeoutMs: 1 })));
    expect(added.filter((event) => !heard([]).includes(event)).sort()).toEqual(onDemandEvents.toSorted());
  });

  test("what was installed is known for Barbless's own, and is never run as a hook", async () => {
    const { env, place } = newUser();
    await install(agent, { env });
    const { hooks, problems } = await loadHooks(place, {});
    expect([hooks.filter(({ handler }) => handler.type !== "unsupported"), problems]).toEqual([[], []]);
  });

  test("a launch in an empty project keeps the user's arguments, and says nothing", async () => {
    const { env, place } = newUser();
    await install(agent, { env });
    const args = ["--model", "a b", "", "--", "$HOME"];
    const started = await guardedLaunch(agent, args, place);
    expect(started.args.slice(-args.length)).toEqual(args);
    expect(started).toMatchObject({ notes: [], env: { HOME: env.HOME, [EXEC_VARIABLE]: agent } });
    expect([launch.isSession(args), launch.isSession(["--version"])]).toEqual([true, false]);
  });

  test("a setting that it may add later is held back, or the launch is refused with a reason", async () => {
    const { env, project, place } = newUser();
    await install(agent, { env });
    const texts = { json: '{"later": "canary"}', toml: 'later = "canary"', dotenv: "LATER=canary" };
    for (const { path, kind } of launch.sources) if (kind in texts) writeFile(join(project, path), texts[kind]);
    await guardedLaunch(agent, [], place).then(
      ({ args, env, notes, state }) => {
        expect(notes[0]).toContain("later");
        expect(JSON.stringify([args, state.kept])).not.toContain("canary");
        expect(nativeHooks(agent, { project, env }).includesProject).toBe(false);
      },
      (error) =>
        expect([error instanceof InputError, error.message]).toEqual([
          true,
          expect.stringMatching(/was not started.*later/),
        ]),
    );
  });

  test("it runs its own configs, and its own entry is no other's", () => {
    const { env, place } = newUser();
    expect(nativeHooks(agent, place).sources).toContain(agent);
    expect(AGENTS.filter((each) => PROFILES[each].setup.isCallingThrough(agent, env, () => ({})))).toEqual([]);
  });

  test("a missing or damaged trust file trusts nothing, and the damage is reported", () => {
    const { env, project, place } = newUser();
    const native = nativeHooks(agent, place);
    expect(trustedByAgents(place)).toEqual({ projects: [], problems: [] });

    const paths = trustFile ? [trustFile.path(userOf(agent, env))] : [];
    for (const damaged of [`{"${project}": tr`, `["${project}"\ntrusted = true`, Buffer.of(0, 255)]) {
      for (const path of paths) writeFile(path, damaged);
      const problems = paths.map((path) => expect.stringContaining(path));
      expect(trustedByAgents(place)).toEqual({ projects: [], problems });
      expect(nativeHooks(agent, place)).toEqual(native);
    }
  });
});
