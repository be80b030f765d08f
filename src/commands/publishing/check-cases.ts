import { existsSync } from "node:fs";
import { InputError } from "../../system/errors.js";
import type { Environment } from "../../system/user-folders.js";
import { casesFileOf, readCases } from "../authoring/cases.js";
import { describeResult } from "../authoring/report.js";
import { runCase } from "../authoring/run-cases.js";

/** Runs the cases beside a hook's file as `barbless test` does, and says how many. Throws if one fails. */
export async function checkCases(file: string, env: Environment): Promise<number> {
  const path = casesFileOf(file);
  if (!existsSync(path)) return 0;
  const cases = readCases(path);
  const { HookUnderTest } = await import("../authoring/hook-under-test.js");
  const failures: string[] = [];
  await HookUnderTest.during(file, env, async (hook) => {
    for (const each of cases) {
      const result = await runCase(hook, each);
      if (!result.ok) failures.push(describeResult(result));
    }
  });
  if (failures.length === 0) return cases.length;
  const summary = `Nothing was published: ${failures.length} of the ${cases.length} cases in ${path} failed.`;
  throw new InputError([summary, ...failures].join("\n"));
}
