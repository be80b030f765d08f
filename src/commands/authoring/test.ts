import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Place } from "../../config/place.js";
import type { Agent } from "../../event/agent.js";
import { hookFileAt } from "../publishing/sources/local.js";
import { readCases } from "./cases.js";
import { HookUnderTest } from "./hook-under-test.js";
import { type Recorded, replay } from "./replay.js";
import { describeResult, describeTotals, limitsOf, type Usage } from "./report.js";
import { type CaseResult, runCase } from "./run-cases.js";

export interface TestOptions {
  cases?: string;
  agents?: readonly Agent[];
  /** In place of the cases. */
  recorded?: readonly Recorded[];
  /** The hook's `config` for recorded events. */
  hookConfig?: unknown;
}

/** What `barbless test --json` prints. */
export interface TestReport {
  hook: string;
  ok: boolean;
  limits: Usage;
  cases: CaseResult[];
}

/** Builds a hook if it is a source, and runs its cases in the real sandbox. `print` gets each line as it is known. */
export function testHook(
  path: string,
  options: TestOptions,
  place: Place,
  print: (line: string) => void,
): Promise<TestReport> {
  const file = hookFileAt(path);
  const cases = options.recorded ? [] : readCases(options.cases ?? casesFileOf(file));
  return HookUnderTest.during(file, place.env, async (hook) => {
    const results: CaseResult[] = [];
    const note = (result: CaseResult): void => {
      results.push(result);
      print(describeResult(result));
    };
    print(hook.name);
    for (const each of cases) note(await runCase(hook, each, options.agents));
    for await (const result of replay(hook, options.recorded ?? [], options.hookConfig)) note(result);

    const limits = limitsOf(hook.requested);
    print(describeTotals(results, limits));
    const ok = results.every((result) => result.ok) && results.some(({ trials }) => trials.length > 0);
    return { hook: hook.name, ok, limits, cases: results };
  });
}

/** `guard.cases.json` for `guard.ts` or `guard.wasm`, else the folder's `cases.json`. */
function casesFileOf(file: string): string {
  const own = `${file.replace(/\.[^./]+$/, "")}.cases.json`;
  return existsSync(own) ? own : join(dirname(file), "cases.json");
}
