import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { serverStatus, stopServers } from "../../src/server/control.js";
import { isAlive } from "../../src/server/resident.js";
import { eventually } from "../support/processes.js";
import { BODIES, typedGuest, wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, payload, repoFile, run, writeFile } from "../support/world.js";

export const CLIENT = repoFile("bin/barbless-client");
export const PATIENTLY = { timeout: 30_000 };
export const SILENT = { exitCode: 0, stdout: "", stderr: "" };

/** bubblewrap's options for a /proc that shows no process. Some builds of Node find their libraries by the one link. */
export const NO_PROC = ["--tmpfs", "/proc", "--symlink", process.execPath, "/proc/self/exe"];

export const commandHook = (command: string) => ({ type: "command", command });
export const isDenial = ({ exitCode, stdout }) => exitCode === 2 || /"(deny|block)"/.test(stdout);

/** A new user whose server is stopped when the test ends. The test fails if any other is left. */
export function serverWorld(extraEnv = {}) {
  // A run that is killed stops no server, so each leaves soon by itself.
  const world = makeWorld({ BARBLESS_IDLE_SECONDS: "120", ...extraEnv });
  const serverFolder = join(world.home, ".local/state/barbless/server");
  const serverCard = join(serverFolder, "current/about.json");
  onTestFinished(async () => {
    await stopServers(world.env);
    const alive = () => readdirSync(serverFolder).filter((name) => isAlive(join(serverFolder, name)));
    await eventually(() => expect(alive()).toEqual([]));
  });
  const client = (stdin, { agent = "claude", args = [], cwd = world.project, env = {}, program = CLIENT } = {}) =>
    run(program, ["--node", process.execPath, "--agent", agent, ...args], {
      stdin,
      cwd,
      env: { ...world.env, ...env },
    });
  const status = () => serverStatus(world.env);
  return {
    ...world,
    serverFolder,
    serverCard,
    status,
    /** Runs the client as an agent does. */
    client,
    /** Runs the client under a program that changes its surroundings, such as `nice`. */
    clientUnder: ([program, ...args]: string[], stdin, env = {}) =>
      run(program, [...args, CLIENT, "--node", process.execPath, "--agent", "claude"], {
        stdin,
        cwd: world.project,
        env: { ...world.env, ...env },
      }),
    serverPid: () => JSON.parse(readFileSync(serverCard, "utf8")).pid,
    userHooks: (config: unknown) => world.inHome(".config/barbless/hooks.json", config),
    /** Has a client start the server, with an event that no test has a hook for. */
    async warm(options = {}) {
      await client(payload("claude-code/SessionEnd", { session_id: "warm-up" }), options);
      await expect.poll(status, PATIENTLY).toMatchObject({ answering: true });
    },
  };
}

/** A user with a Wasm hook that denies every tool call. */
export async function guardedWorld(extraEnv = {}) {
  const world = serverWorld(extraEnv);
  world.userHooks(hooksOn("PreToolUse", [wasm(await typedGuest("guard", BODIES.deny))]));
  return world;
}

/** Another installation of Barbless, in a new folder under `root`. */
export function copyOfPackage(root: string, { name = "copy", version = undefined } = {}) {
  const folder = join(root, name);
  for (const part of ["bin", "dist", "wit"]) cpSync(repoFile(part), join(folder, part), { recursive: true });
  symlinkSync(repoFile("node_modules"), join(folder, "node_modules"));
  const manifest = JSON.parse(readFileSync(repoFile("package.json"), "utf8"));
  writeFile(join(folder, "package.json"), { ...manifest, version: version ?? manifest.version });
  return { folder, client: join(folder, "bin/barbless-client") };
}
