import * as z from "zod/mini";
import { AGENTS } from "../../event/agent.js";
import type { JsonObject } from "../../event/event.js";
import type { Run } from "../../event/outcome.js";
import { InputError } from "../../system/errors.js";
import { parseObject } from "../../system/json.js";
import { readText } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";
import type { UserFolders } from "../../system/user-folders.js";
import { type Journal, LOG_VERSION, segmentsOf } from "./journal.js";

/** A record as it is read, with its time in ISO 8601. */
type Logged<Schema extends z.ZodMiniType, Without extends string> = Omit<z.output<Schema>, "time" | Without> & {
  time: string;
};

export type LoggedRun = Logged<typeof RunsRecord, "runs"> & Run;

/** An event that was logged while the user's `logEvents` was on, with what all hooks together decided then. */
type LoggedEvent = Logged<typeof EventRecord, "payload"> & { payload: JsonObject };

/** Without a project, all are read. */
export interface LogFilter {
  project?: string;
  session?: string;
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
  runs: z.array(
    z.object({
      hook: z.string(),
      status: z.enum(["ok", "failed", "timeout", "limit", "skipped"]),
      ms: z.number(),
      decision: z.optional(decision),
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
  return read(folders, "runs", RunsRecord, filter).flatMap(({ runs, time, ...rest }) =>
    runs.map((run) => ({ time: new Date(time).toISOString(), ...rest, ...run })),
  );
}

/** The events that can be replayed, oldest first. */
export function readLoggedEvents(folders: UserFolders, filter: LogFilter = {}): LoggedEvent[] {
  return read(folders, "events", EventRecord, filter).flatMap(({ time, payload: text, ...rest }) => {
    const payload = parseObject(text.trim());
    return payload ? [{ time: new Date(time).toISOString(), ...rest, payload }] : [];
  });
}

/** A line that was cut short is passed over. */
function read<T extends LogFilter & { time: number }>(
  folders: UserFolders,
  journal: Journal,
  schema: z.ZodMiniType<T>,
  { project, session }: LogFilter,
): T[] {
  const records: T[] = [];
  for (const file of segmentsOf(folders, journal)) {
    for (const line of (readText(file, MAX_SEGMENT_BYTES) ?? "").split("\n")) {
      const raw = parseObject(line.trim());
      if (typeof raw?.version !== "number") continue;
      if (raw.version > LOG_VERSION) {
        throw new InputError(`${file} was written by a newer Barbless. Upgrade Barbless, or remove the file.`);
      }
      if ((project && raw.project !== project) || (session && raw.session !== session)) continue;
      const { data } = schema.safeParse(raw);
      if (data) records.push(data);
    }
  }
  // Processes write in batches, so the order of lines is only nearly that of time.
  return records.sort((a, b) => a.time - b.time);
}
