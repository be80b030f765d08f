import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { attempt, codeOf } from "../system/errors.js";
import { lock } from "../system/lock.js";
import { packageFile } from "../system/package-files.js";
import { wasmFlags } from "../system/process-limits.js";
import type { Environment } from "../system/user-folders.js";
import { CURRENT, ELECTED_PREFIX, linkTo, PARENT_PREFIX, serverFolder } from "./folder.js";
import { tell } from "./pipe.js";
import { findResident, type Resident } from "./resident.js";
import { ownSurroundings } from "./surroundings.js";

/** The bash client waits at the gate for as long. */
const START_WAIT_MS = 10_000;
const CALLERS_VARIABLES = ["HOME", "XDG_STATE_HOME", "BARBLESS_IDLE_SECONDS"];
/** A pipe on which bash clients wait, each for one line, while one of them starts a server. */
const GATE = "starting";
/** Made by the one client that takes the gate over from a starter that is gone. */
const GATE_TAKEN = "starting.taken";

/** The server for this process's surroundings, if one runs. From now on the clients that `parent` spawns try it first. */
export function findOwnServer(env: Environment, parent: string): Resident | undefined {
  return attempt(() => {
    const folder = serverFolder(env);
    const resident = findResident(join(folder, ELECTED_PREFIX + ownSurroundings(env)));
    if (!resident) return undefined;
    for (const name of [CURRENT, PARENT_PREFIX + parent]) linkTo(resident.pipes, name);
    openGate(folder);
    return resident;
  });
}

/** Starts a server in the background and waits a while for it, unless another caller is doing so. Never rejects. */
export async function startServer(env: Environment, parent: string): Promise<void> {
  let folder: string | undefined;
  try {
    if (findOwnServer(env, parent)) return;
    folder = serverFolder(env);
    const name = `start-${ownSurroundings(env)}`;
    const release = await lock(join(folder, name), { realpath: false, stale: 5_000, onCompromised: () => {} });
    await spawnServer(folder, env).finally(release);
    if (!findOwnServer(env, parent)) openGate(folder);
  } catch (error) {
    // Callers dispatch by themselves until a server can start. `barbless serve` shows why it can't.
    if (folder && codeOf(error) !== "ELOCKED") openGate(folder);
  }
}

/** Nobody may be waiting, the gate may be gone, and the folder may be read-only. */
function openGate(folder: string): void {
  attempt(() => tell(join(folder, GATE), "\n".repeat(4096)));
  for (const name of [GATE, GATE_TAKEN]) attempt(() => unlinkSync(join(folder, name)));
}

async function spawnServer(folder: string, env: Environment): Promise<void> {
  const log = openSync(join(folder, "errors.log"), "w", 0o600);
  const child = spawn(process.execPath, [...wasmFlags(), packageFile("dist/server.js")], {
    cwd: "/",
    // The client has emptied this process's environment of all that belongs to a session.
    env: { ...process.env, ...Object.fromEntries(CALLERS_VARIABLES.map((name) => [name, env[name]])) },
    detached: true,
    stdio: ["ignore", "ignore", log, "ipc"],
  });
  closeSync(log);
  try {
    await once(child, "disconnect", { signal: AbortSignal.timeout(START_WAIT_MS) });
  } finally {
    if (child.connected) child.disconnect();
    child.unref();
  }
}
