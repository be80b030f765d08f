import { mkdtempSync, openSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import gt from "semver/functions/gt.js";
import { lock } from "../system/lock.js";
import { packageVersion } from "../system/package-files.js";
import { askStatus } from "./call.js";
import { CURRENT, ELECTED_PREFIX, electedLinks, linkTo, PARENT_PREFIX, PIPES_PREFIX } from "./folder.js";
import { makePipes } from "./pipe.js";
import {
  ABOUT_FILE,
  aboutThisProcess,
  findResident,
  isAlive,
  PROCESS_LINK,
  PULSE_FILE,
  type Resident,
  signal,
} from "./resident.js";
import { HAS_PROC } from "./surroundings.js";

/** A sandbox that is made anew for each call would leave a server behind each time. */
const MAX_SERVERS = 8;

/**
 * Makes this process the server that `link` leads to, unless a good one is there: that one is then returned.
 * `listen` gets a new folder for its pipes, which callers can find as soon as it is done.
 */
export async function standForElection(
  folder: string,
  link: string,
  listen: (pipes: string) => Promise<void>,
): Promise<Resident | undefined> {
  const release = await lock(join(folder, "election"), {
    realpath: false,
    stale: 5_000,
    retries: { retries: 100, factor: 1, minTimeout: 100 },
    // At worst two servers start, and the one that the link doesn't lead to leaves.
    onCompromised: () => {},
  });
  try {
    const resident = findResident(join(folder, link));
    if (resident) {
      // Being asked also makes a server leave if its files were replaced.
      await askStatus(resident);
      if (findResident(join(folder, link)) && !gt(packageVersion(), resident.version)) return resident;
      signal(resident, "SIGTERM");
    }
    removeDeadServers(folder);
    makeRoom(folder);

    const pipes = mkdtempSync(join(folder, PIPES_PREFIX));
    await makePipes([join(pipes, PULSE_FILE)]);
    writeFileSync(join(pipes, ABOUT_FILE), aboutThisProcess());
    if (HAS_PROC) linkToProcess(pipes);
    await listen(pipes);
    for (const name of [link, CURRENT]) linkTo(pipes, name);
    return undefined;
  } finally {
    await release().catch(() => {});
  }
}

/** Outside a sandbox its id is another process's, so a client also checks that `held` leads back to the pulse. */
function linkToProcess(pipes: string): void {
  symlinkSync(`/proc/${process.pid}`, join(pipes, PROCESS_LINK));
  symlinkSync(`${PROCESS_LINK}/fd/${openSync(join(pipes, PULSE_FILE), "r+")}`, join(pipes, "held"));
}

function removeDeadServers(folder: string): void {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const isServers = [PIPES_PREFIX, ELECTED_PREFIX, PARENT_PREFIX].some((prefix) => name.startsWith(prefix));
    if (isServers && !isAlive(path)) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Each call changes its server's folder. A server that has lost its link finishes its calls, and leaves. */
function makeRoom(folder: string): void {
  const lastUse = (link: string): number => statSync(link, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const latestFirst = electedLinks(folder).sort((a, b) => lastUse(b) - lastUse(a));
  for (const link of latestFirst.slice(MAX_SERVERS - 1)) rmSync(link, { force: true });
}
