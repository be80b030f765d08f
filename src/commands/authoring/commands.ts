import { type Command, Option } from "commander";
import { locate } from "../../config/place.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { attempt, InputError, messageOf } from "../../system/errors.js";
import { plainText } from "../../system/plain-text.js";
import { readyMadeFault, readyMadeName, readyMadeSource } from "../../system/ready-made.js";
import { userFolders } from "../../system/user-folders.js";
import { printJson } from "../json-output.js";
import { parseJson } from "../parse-json.js";
import { hookFileAt } from "../publishing/sources/local.js";
import { casesFileOf, readCases } from "./cases.js";
import { readLoggedSession, readRecordings, replay } from "./replay.js";
import { describeResult, describeTotals, limitsOf } from "./report.js";
import { findRules, RULES_HOOK, type RuleTests, testsOf } from "./rule-examples.js";
import { type CaseResult, runCase } from "./run-cases.js";
import { scaffold } from "./scaffold.js";

interface BuildFlags {
  output?: string;
  watch?: boolean;
}

interface TestFlags {
  cases?: string;
  agent?: Agent;
  replay?: string[];
  replayLog?: string | true;
  hookConfig?: unknown;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("new")
    .description("make a folder with a hook and its test")
    .argument("<name>", "the hook's name, which is also its folder")
    .action((name: string) => {
      const files = scaffold(name);
      console.log(plainText(`Made ${name}, with ${files.join(", ")}.\nIn that folder, run \`barbless test\`.`));
    });

  program
    .command("build")
    .description("compile a typed hook or a Node script to one .wasm file")
    .argument("<source>", "a TypeScript or JavaScript file")
    .option("-o, --output <file>", "where to write it (default: beside the source)")
    .option("--watch", "build again whenever the source or one of its imports changes")
    .action(runBuild);

  program
    .command("test")
    .description("run a hook's cases, or the examples of your rules, in the real sandbox under every agent's dialect")
    .argument(
      "[hook]",
      "a hook's folder, source or .wasm file, barbless:NAME, or a config with rules (default: this folder's hook, else your configs)",
    )
    .option("--cases <file>", "the cases (default: cases.json beside the hook)")
    .addOption(new Option("--agent <name>", "only under this agent").choices(AGENTS))
    .option("--replay <paths...>", "run recorded events instead: JSON files, JSON Lines, or folders of them")
    .addOption(
      new Option("--replay-log [session]", "run a logged session's events instead (default: the latest)").conflicts(
        "replay",
      ),
    )
    .option("--hook-config <json>", "the hook's `config` in a replay, or the rules to test", (text) =>
      parseJson(text, "--hook-config"),
    )
    .option("--json", "print JSON")
    .action(runTest);
}

async function runBuild(
  source: string,
  { output = `${source.replace(/\.[^./]+$/, "")}.wasm`, watch }: BuildFlags,
): Promise<void> {
  const { watchHook, writeHook } = await import("./write-hook.js");
  const options = { cacheFolder: userFolders().cache };
  if (!watch) {
    const report = await writeHook(source, output, options).catch((error) => {
      throw new InputError(messageOf(error));
    });
    console.log(plainText(report));
    return;
  }
  for await (const report of watchHook(source, output, options)) {
    if (typeof report === "string") console.log(plainText(`${report} Watching for changes.`));
    else console.error(plainText(`barbless: ${report.message}`));
  }
}

async function runTest(path: string | undefined, flags: TestFlags): Promise<void> {
  const place = locate({});
  const recorded = flags.replayLog
    ? readLoggedSession(flags.replayLog === true ? undefined : flags.replayLog, place)
    : flags.replay && readRecordings(flags.replay, place);
  const rules = recorded || flags.cases ? undefined : await rulesAt(path, flags.hookConfig);
  const file = fileOf(rules ? RULES_HOOK : (path ?? "."));
  const cases = rules?.checks ?? (recorded ? [] : readCases(flags.cases ?? casesFileOf(file)));
  const print = flags.json ? () => {} : console.log;

  // It brings the pool of workers, which most commands never need.
  const { HookUnderTest } = await import("./hook-under-test.js");
  const report = await HookUnderTest.during(file, place.env, async (hook) => {
    const results: CaseResult[] = [];
    const note = (result: CaseResult): void => {
      results.push(result);
      print(describeResult(result));
    };
    print(hook.name);
    for (const each of cases) note(await runCase(hook, each, flags.agent));
    // The examples of a rule that can't be read would only repeat that.
    const examples = rules && results.every(({ ok }) => ok) ? rules.examples : [];
    for (const fault of rules?.faults ?? []) {
      note({ name: "the config", ok: false, trials: [{ decision: "pass", faults: [fault] }] });
    }
    for (const each of examples) note(await runCase(hook, each, flags.agent));
    for await (const result of replay(hook, recorded ?? [], flags.hookConfig)) note(result);

    const limits = limitsOf(hook);
    print(describeTotals(results, limits));
    const ok = results.every((result) => result.ok) && results.some(({ trials }) => trials.length > 0);
    return { hook: hook.name, ok, limits, cases: results };
  });
  if (flags.json) printJson(report);
  if (!report.ok) process.exitCode = 1;
}

/** The tests of the rules that are meant; `undefined` where a hook's own cases are. */
async function rulesAt(path: string | undefined, config: unknown): Promise<RuleTests | undefined> {
  if (path === RULES_HOOK && config !== undefined) return testsOf([{ file: "--hook-config", config }]);
  if (path === undefined ? attempt(() => hookFileAt(".")) : !/\.jsonc?$/.test(path)) return undefined;
  const { entries, problems } = await findRules(path && hookFileAt(path));
  if (entries.length > 0) {
    const tests = testsOf(entries);
    return { ...tests, faults: [...problems, ...tests.faults] };
  }
  const nothing = path
    ? `${path} has no entry for ${RULES_HOOK}. For a file of cases, use --cases.`
    : `This folder has no hook.ts, hook.js or hook.wasm, and no config names ${RULES_HOOK}. Name the hook's file.`;
  throw new InputError(problems[0] ?? nothing);
}

function fileOf(hook: string): string {
  const name = readyMadeName(hook);
  if (name === undefined) return hookFileAt(hook);
  const fault = readyMadeFault(name);
  if (fault) throw new InputError(fault);
  return readyMadeSource(name);
}
