import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { packageFile } from "../system/package-files.js";
import type { Environment } from "../system/user-folders.js";
import { serverFolder } from "./folder.js";

const START_WAIT_MS = 5_000;
const CALLERS_VARIABLES = ["HOME", "XDG_STATE_HOME", "BARBLESS_IDLE_SECONDS"];

/** Starts a server in the background and waits a while for it, unless another caller is doing so. Never rejects. */
export async function startServer(env: Environment): Promise<void> {
  try {
    const folder = serverFolder(env);
    const release = await lock(join(folder, "start"), { realpath: false, stale: 5_000, onCompromised: () => {} });
    await spawnServer(folder, env).finally(release);
  } catch {
    // Callers dispatch by themselves until a server can start. `barbless serve` shows why it can't.
  }
}

async function spawnServer(folder: string, env: Environment): Promise<void> {
  const log = openSync(join(folder, "errors.log"), "w", 0o600);
  const child = spawn(process.execPath, [packageFile("dist/server.js")], {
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
