import { mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { lock } from "proper-lockfile";
import gt from "semver/functions/gt.js";
import { packageVersion } from "../system/package-files.js";
import { callServer } from "./call.js";
import { CURRENT } from "./folder.js";
import { makePipes, readPipe } from "./pipe.js";
import { ABOUT_FILE, aboutThisProcess, findResident, isAlive, PULSE_FILE, type Resident, signal } from "./resident.js";

const PIPES_PREFIX = "pipes-";

/**
 * Makes this process the user's server, unless a good one runs: that one is then returned.
 * `listen` gets a new folder for its pipes, which callers can find as soon as it is done.
 */
export async function standForElection(
  folder: string,
  listen: (pipes: string) => Promise<void>,
): Promise<Resident | undefined> {
  const release = await lock(join(folder, "election"), {
    realpath: false,
    stale: 5_000,
    retries: { retries: 100, factor: 1, minTimeout: 100 },
    // At worst two servers start, and the one that is not current leaves.
    onCompromised: () => {},
  });
  try {
    const resident = findResident(folder);
    if (resident) {
      const isStuck = (await callServer(folder, [Buffer.from("status=")])) === "stuck";
      const isCurrent = findResident(folder) !== undefined;
      if (!isStuck && isCurrent && !gt(packageVersion(), resident.version)) return resident;
      signal(resident, isStuck ? "SIGKILL" : "SIGTERM");
    }
    removeRemains(folder);

    const pipes = mkdtempSync(join(folder, PIPES_PREFIX));
    await makePipes([join(pipes, PULSE_FILE)]);
    readPipe(join(pipes, PULSE_FILE)).unref();
    writeFileSync(join(pipes, ABOUT_FILE), aboutThisProcess());
    await listen(pipes);
    symlinkSync(basename(pipes), join(pipes, CURRENT));
    renameSync(join(pipes, CURRENT), join(folder, CURRENT));
    return undefined;
  } finally {
    await release().catch(() => {});
  }
}

function removeRemains(folder: string): void {
  for (const name of readdirSync(folder)) {
    const pipes = join(folder, name);
    if (name.startsWith(PIPES_PREFIX) && !isAlive(pipes))
      rmSync(pipes, { recursive: true, force: true, maxRetries: 3 });
  }
}
