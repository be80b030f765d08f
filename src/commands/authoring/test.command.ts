import { type Command, Option } from "commander";
import { locate } from "../../config/place.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { plainText } from "../../system/plain-text.js";
import { parseJson } from "../publishing/parse-json.js";
import { readLoggedSession, readRecordings } from "./replay.js";
import { testHook } from "./test.js";

interface Flags {
  cases?: string;
  agent?: Agent;
  replay?: string[];
  replayLog?: string | true;
  hookConfig?: unknown;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("test")
    .description("run a hook's cases in the real sandbox, under every agent's dialect")
    .argument("[hook]", "a hook's folder, a source or a .wasm file", ".")
    .option("--cases <file>", "the cases (default: cases.json beside the hook)")
    .addOption(new Option("--agent <name>", "only under this agent").choices(AGENTS))
    .option("--replay <paths...>", "run recorded events instead: JSON files, JSON Lines, or folders of them")
    .addOption(
      new Option("--replay-log [session]", "run a logged session's events instead (default: the latest)").conflicts(
        "replay",
      ),
    )
    .option("--hook-config <json>", "the hook's `config` in a replay", (text) => parseJson(text, "--hook-config"))
    .option("--json", "print JSON")
    .action(run);
}

async function run(path: string, { cases, agent, hookConfig, json, replay, replayLog }: Flags): Promise<void> {
  const place = locate({});
  const recorded = replayLog
    ? readLoggedSession(replayLog === true ? undefined : replayLog, place)
    : replay && readRecordings(replay, place);
  const options = { cases, agents: agent && [agent], recorded, hookConfig };
  const report = await testHook(path, options, place, json ? () => {} : console.log);
  if (json) console.log(plainText(JSON.stringify(report, null, 2)));
  if (!report.ok) process.exitCode = 1;
}
