import * as z from "zod/mini";
import { AGENTS } from "../../event/agent.js";
import type { JsonObject } from "../../event/event.js";
import type { Run } from "../../event/outcome.js";
import { InputError } from "../../system/errors.js";
import { parseObject } from "../../system/json.js";
import { readText } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";
import type { UserFolders } from "../../system/user-folders.js";
import { isObjection } from "../objections/waive.js";
import { type Journal, LOG_VERSION, segmentsOf } from "./journal.js";

/** A record as it is read, with its time in ISO 8601. */
type Logged<Schema extends z.ZodMiniType, Without extends string> = Omit<z.output<Schema>, "time" | Without> & {
  time: string;
};

export type LoggedRun = Logged<typeof RunsRecord, "runs"> & Run & { key?: string };

/** One event with its runs. Its time is in milliseconds. */
export type LoggedCall = z.output<typeof RunsRecord>;

/** An event that was logged while the user's `logEvents` was on, with what all hooks together decided then. */
type LoggedEvent = Logged<typeof EventRecord, "payload"> & { payload: JsonObject };

/** Without a project, all are read. */
export interface LogFilter {
  project?: string;
  session?: string;
  /** The earliest time, in milliseconds. */
  since?: number;
}

const MAX_SEGMENT_BYTES = 64 * MIB;
const LAST_DATE = 8.64e15;

const decision = z.enum(["pass", "allow", "ask", "deny"]);
const about = {
  time: z.number().check(z.gte(0), z.lte(LAST_DATE)),
  project: z.optional(z.string()),
  agent: z.enum(AGENTS),
  session: z.string(),
  event: z.string(),
};
const RunsRecord = z.object({
  ...about,
  tool: z.optional(z.string()),
  call: z.optional(z.string().check(z.regex(/^[\da-f]{64}$/))),
  excerpt: z.optional(z.string()),
  runs: z.array(
    z.object({
      hook: z.string(),
      status: z.enum(["ok", "failed", "timeout", "limit", "skipped"]),
      ms: z.number(),
      decision: z.optional(decision),
      reason: z.optional(z.string()),
      rule: z.optional(z.string()),
      waived: z.optional(z.enum(["observe", "exception"])),
      key: z.optional(z.string()),
      fuel: z.optional(z.number()),
      memoryBytes: z.optional(z.number()),
      detail: z.optional(z.string()),
      warnings: z.optional(z.array(z.string())),
      log: z.optional(z.string()),
    }),
  ),
});
const EventRecord = z.object({ ...about, decision, payload: z.string() });

/** Each hook's runs, oldest first. */
export function readLoggedRuns(folders: UserFolders, filter: LogFilter = {}): LoggedRun[] {
  return readLoggedCalls(folders, filter).flatMap(runsOf);
}

export function readLoggedCalls(folders: UserFolders, filter: LogFilter = {}): LoggedCall[] {
  return read(folders, "runs", RunsRecord, filter);
}

export function runsOf({ runs, time, call, excerpt, ...rest }: LoggedCall): LoggedRun[] {
  return runs.map((run) => ({
    time: new Date(time).toISOString(),
    ...rest,
    ...(isObjection(run.decision) && { call, excerpt }),
    ...run,
  }));
}

/** The calls in some lines of a file of runs. */
export function callsIn(text: string, file: string, filter: LogFilter): LoggedCall[] {
  return recordsIn(text, file, RunsRecord, filter);
}

/** The events that can be replayed, oldest first. */
export function readLoggedEvents(folders: UserFolders, filter: LogFilter = {}): LoggedEvent[] {
  return read(folders, "events", EventRecord, filter).flatMap(({ time, payload: text, ...rest }) => {
    const payload = parseObject(text.trim());
    return payload ? [{ time: new Date(time).toISOString(), ...rest, payload }] : [];
  });
}

function read<T extends { time: number }>(
  folders: UserFolders,
  journal: Journal,
  schema: z.ZodMiniType<T>,
  filter: LogFilter,
): T[] {
  const records = segmentsOf(folders, journal).flatMap((file) =>
    recordsIn(readText(file, MAX_SEGMENT_BYTES) ?? "", file, schema, filter),
  );
  // Processes write in batches, so the order of lines is only nearly that of time.
  return records.sort((a, b) => a.time - b.time);
}

/** A line that was cut short is passed over. */
function recordsIn<T extends { time: number }>(
  text: string,
  file: string,
  schema: z.ZodMiniType<T>,
  { project, session, since = 0 }: LogFilter,
): T[] {
  const records: T[] = [];
  for (const line of text.split("\n")) {
    const raw = parseObject(line.trim());
    if (typeof raw?.version !== "number") continue;
    if (raw.version > LOG_VERSION) {
      throw new InputError(`${file} was written by a newer Barbless. Upgrade Barbless, or remove the file.`);
    }
    if ((project && raw.project !== project) || (session && raw.session !== session)) continue;
    const { data } = schema.safeParse(raw);
    if (data && data.time >= since) records.push(data);
  }
  return records;
}
