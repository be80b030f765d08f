import { randomUUID } from "node:crypto";
import { isInside } from "../../../../patterns/paths.js";
import { payloadFor, receive } from "../../../agents/index.js";
import { agentHome, PROFILES } from "../../../agents/profiles.js";
import { PROBE } from "../../../agents/setup-rules.js";
import { GUARDED_EVENT } from "../../../config/events.js";
import { type ProgramResult, runProgram } from "../../../system/child-process.js";
import { collectLapses } from "../../../system/lapses.js";
import { plainLine } from "../../../system/plain-text.js";
import { realPath } from "../../../system/project.js";
import type { Inventory } from "../../inspection/inventory.js";
import type { AgentState } from "./agent-state.js";
import { FIX, type Finding, fault, ok, warning } from "./finding.js";

/** Guards judge it, and nothing runs it. */
const COMMAND = "echo barbless doctor";
/** A first event may have to build its guards. */
const TIMEOUT_MS = 120_000;

/**
 * Sends a tool call through each command line among the entries. Entries for other events share that line, and get no
 * event of their own, since the user's hooks on a stop or a session's start would act on it.
 */
export async function probeEntries(state: AgentState, inventory: Inventory): Promise<Finding[]> {
  const { agent, env, entries } = state;
  const { project, folders } = inventory.place;
  const folder = agentHome(agent, folders.home, env);
  const isMovedIn = project !== undefined && [folder, realPath(folder)].some((each) => isInside(project, each));
  if (isMovedIn && folder !== agentHome(agent, folders.home, {})) {
    const message = `Its settings, ${folder}, are this project's own, so their entries were not run.`;
    return [fault("event", message, `Unset ${PROFILES[agent].config.homeVariable?.name}.`)];
  }
  const findings: Finding[] = [];
  for (const line of new Set(entries.placed.map(({ command }) => command))) {
    findings.push(...(await probe(line, state, inventory)));
  }
  return [...new Map(findings.map((each) => [each.message, each])).values()];
}

async function probe(line: string, { agent, env }: AgentState, { place, admitted }: Inventory): Promise<Finding[]> {
  const { start: cwd, project = cwd } = place;
  const { variables, command } = PROFILES[agent].running;
  const session = { agent, id: PROBE.sessionPrefix + randomUUID(), cwd };
  const event = receive(
    { kind: "preToolUse", tool: { kind: "shell", command: COMMAND, id: "doctor" }, session },
    session,
  );
  const run = { eventName: GUARDED_EVENT, hookName: "barbless", sessionId: session.id };
  const folders: Record<string, string> = { cwd, project: PROFILES[agent].config.namesRoot ? project : cwd };
  const told = Object.entries(variables).map(([name, value]) => [
    name,
    typeof value === "string" ? folders[value] : value(run),
  ]);

  // Agents differ in which messages they carry, and the lapses hold them all.
  const lapses = collectLapses();
  const [program, ...args] = command.shell;
  const result = await runProgram({
    program,
    args: [...args, line],
    env: { ...env, ...Object.fromEntries(told), ...lapses.env },
    cwd,
    stdin: payloadFor(agent, event),
    timeoutMs: TIMEOUT_MS,
    maxOutputBytes: 64 * 1024,
  });
  const lines = lapses.finish();
  if (!lines.includes(PROBE.answer) || result.ending !== "exited" || ![0, 2].includes(result.exitCode)) {
    const cure = `${FIX} If that doesn't help, install the barbless package again.`;
    return [fault("event", `A test event got no answer from Barbless: ${whatHappened(result, lines)}`, cure)];
  }

  // A project's unapproved hooks, and the mistakes in configs, have findings of their own.
  const failures = lines.flatMap((lapse) => {
    const hooks = admitted.filter(({ name }) => lapse.startsWith(`Barbless: the hook ${name} `));
    const message = `On a test event, ${lapse.slice("Barbless: ".length)}`;
    const cure = "Mend or remove that hook. `barbless log --problems` has more.";
    if (hooks.some(({ policy }) => policy.standing === "user")) return fault("event", message, cure);
    return hooks.some(({ policy }) => policy.standing !== "untrusted") ? warning("event", message, cure) : [];
  });
  return failures.length > 0 ? failures : [ok("event", "A test event reached Barbless, and was judged.")];
}

function whatHappened(result: ProgramResult, lapses: readonly string[]): string {
  if (result.ending === "unstarted") return `${result.why}.`;
  if (result.ending === "timeout") return `none came in ${TIMEOUT_MS / 1000} s.`;
  const said = plainLine(result.stderr.trim() || result.stdout.trim() || lapses.join(" "), 300);
  const ending = result.ending === "exited" ? `exited with ${result.exitCode}` : "was killed";
  return `the entry ${ending}, and said ${said ? JSON.stringify(said) : "nothing"}.`;
}
