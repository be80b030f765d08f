import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "vitest";

export function findProgram(name: string) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** Skips a test that can't run on this machine. `.ci/run` provides everything, so there a skip is a failure. */
export function skipBecause(context: TestContext, reason: string): never {
  if (process.env.BARBLESS_TEST_NO_SKIPS) throw new Error(reason);
  return context.skip(reason);
}

/** The path of an outside program that the test needs. */
export function needProgram(context: TestContext, name: string) {
  return findProgram(name) ?? skipBecause(context, `${name} is not installed`);
}
