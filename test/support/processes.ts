import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { onTestFinished, vi } from "vitest";

/** A process that nobody has reaped is dead too. */
export function isAlive(pid: number) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" })
      .trim()
      .startsWith("Z");
  } catch (error) {
    if (error.status === 1) return false;
    throw error;
  }
}

export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** The id that a test's own script writes to `file`. If that process outlives the test, it is ended. */
export async function pidIn(file: string) {
  const pid = await eventually(() => Number(/^(\d+)\n/.exec(readFileSync(file, "utf8"))[1]));
  onTestFinished(() => {
    if (isAlive(pid)) process.kill(pid, "SIGKILL");
  });
  return pid;
}
