import type { LockOptions } from "proper-lockfile";

/** Resolves to what releases the lock. The package listens for the process's exit, so it loads only when needed. */
export async function lock(path: string, options: LockOptions): Promise<() => Promise<void>> {
  return (await import("proper-lockfile")).default.lock(path, options);
}
