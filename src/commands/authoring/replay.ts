import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { receive } from "../../agents/index.js";
import type { Place } from "../../config/place.js";
import type { Engine } from "../../engine/engine.js";
import { readLoggedEvents } from "../../engine/log/reader.js";
import type { Agent } from "../../event/agent.js";
import { type Received, toolOf } from "../../event/event.js";
import { MAX_MODULE_BYTES } from "../../event/limits.js";
import { attempt, InputError } from "../../system/errors.js";
import { readText } from "../../system/read-file.js";
import type { HookUnderTest } from "./hook-under-test.js";
import type { CaseResult } from "./run-cases.js";

/** An event that a real agent sent. */
interface Recorded {
  /** The agent's JSON, as an object or as text. */
  payload: unknown;
  agent?: Agent;
  project?: string;
  /** Where it was found. */
  origin: string;
}

/**
 * Shows what the hook makes of each event. Only a failed run is a fault. The hook sees the real project, so it is not
 * granted what could change anything.
 */
export async function* replay(
  hook: HookUnderTest,
  events: readonly Recorded[],
  config: unknown,
): AsyncGenerator<CaseResult> {
  const grants = { ...hook.requested.grants, write: [], exec: [], net: [] };
  let open: { project?: string; engine: Engine } | undefined;
  for (const { payload, agent, project, origin } of events) {
    if (!open || open.project !== project) {
      open = { project, engine: await hook.engineFor({ project: project ?? hook.newFolder(), grants, config }) };
    }
    const received = receive(payload, { agent, cwd: project ?? "/" });
    const { decision, reason, runs } = await open.engine.dispatch(payload, { agent });
    const [run] = runs;
    const fault = received.incomplete ?? (run && run.status !== "ok" ? `${run.status}: ${run.detail}` : undefined);
    const faults = fault ? [`${origin}: ${fault}`] : [];
    yield { name: titleOf(received), ok: !fault, trials: [{ decision, reason, run, faults }] };
  }
}

/** The events in files of one JSON event, files of one on each line, and folders of such files. */
export function readRecordings(paths: readonly string[], { project }: Place): Recorded[] {
  const events = paths.flatMap(filesAt).flatMap((file) => {
    const text = readText(file, MAX_MODULE_BYTES);
    if (text === undefined) throw new InputError(`${file} does not exist. Check the path.`);
    const whole: unknown = attempt(() => JSON.parse(text));
    if (whole !== undefined) return [whole].flat().map((payload) => ({ payload, project, origin: basename(file) }));
    return text
      .split("\n")
      .map((payload, index) => ({ payload, project, origin: `${basename(file)}, line ${index + 1}` }))
      .filter(({ payload }) => payload.trim() !== "");
  });
  if (events.length === 0) throw new InputError(`There are no events in ${paths.join(", ")}.`);
  return events;
}

/** The events of one logged session: the one named, else the latest. */
export function readLoggedSession(id: string | undefined, { folders }: Place): Recorded[] {
  const logged = readLoggedEvents(folders);
  const wanted = id ?? logged.at(-1)?.session;
  const events = logged.filter(({ session }) => session === wanted);
  if (events.length === 0) {
    throw new InputError(
      `The log has no events${id ? ` of the session ${id}` : ""}. Turn on "logEvents" in your config, and work with an agent.`,
    );
  }
  return events.map(({ payload, agent, project, time }) => ({ payload, agent, project, origin: time }));
}

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /\.jsonl?$/.test(name));
  return names.sort().map((name) => join(path, name));
}

function titleOf({ name, event }: Received): string {
  const tool = toolOf(event);
  if (tool?.kind === "shell") return `${name} ${tool.command}`;
  const paths = tool?.kind === "edit" ? tool.changes.map(({ path }) => basename(path)) : [];
  return [name, tool?.name, ...paths].join(" ");
}
