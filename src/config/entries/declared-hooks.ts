import { basename, dirname } from "node:path";
import type { Position } from "../../agents/config-rules.js";
import { PROFILES } from "../../agents/profiles.js";
import { snakeCase } from "../../agents/values.js";
import type { JsonObject } from "../../event/event.js";
import { attempt, InputError } from "../../system/errors.js";
import { asObject, asString, isObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import { readyMadeName } from "../../system/ready-made.js";
import type { ConfigFile } from "../files/config-file.js";
import type { Handler, Hook, Reminder } from "../hook.js";
import { MAX_PROJECT_HOOKS, MAX_PROJECT_PARTS } from "../limits.js";
import type { LoadOptions } from "../load.js";
import { rulesOf } from "../sources.js";
import { identityOf } from "./duplicates.js";
import { readHandler } from "./handler.js";
import { eventsIn, groupsIn } from "./layout.js";
import { mendHandler } from "./mend-handler.js";
import type { Notes } from "./notes.js";
import { reminderOfHook } from "./reminders.js";
import { checkSelection } from "./selection.js";
import { timeoutOf } from "./timeouts.js";

/** A handler on its way to becoming a hook. Once it has a `why`, it is inactive. */
export interface Entry {
  hook: Hook;
  why?: string;
  position: Position;
  /** For the calls that a mistake keeps it from judging. */
  reminder?: Reminder;
}

const MAX_NAME_LENGTH = 100;

/** What is left for one owner's files. */
export interface Allowance {
  hooks: number;
  /** Events and groups. */
  parts: number;
}

/** The handlers of one config, in its order. A bad part is noted, and costs that part only. */
export function* declaredHooks(
  file: ConfigFile,
  options: LoadOptions,
  notes: Notes,
  left: Allowance,
): Generator<Entry> {
  const refuse = (place: string): void =>
    notes.refuse(
      place,
      `A project may declare ${MAX_PROJECT_HOOKS} hooks, in ${MAX_PROJECT_PARTS} events and groups. Nothing from here on is loaded. Remove some.`,
    );
  let isDropped: boolean | undefined;

  for (const written of eventsIn(file, notes)) {
    if (--left.parts < 0) return refuse(written.place);
    const event = written.event === "Stop" && file.scope?.kind === "subagent" ? "SubagentStop" : written.event;
    let groupIndex = -1;
    for (const group of groupsIn({ ...written, event }, file, notes)) {
      groupIndex++;
      if (--left.parts < 0) return refuse(`${written.place}[${groupIndex}]`);
      if (!group) continue;
      for (const [index, { value, place, isAstray }] of group.handlers.entries()) {
        if (--left.hooks < 0) return refuse(place);
        const position = { file: file.file, event: snakeCase(event.slice(0, 60)), group: groupIndex, index };
        const site = { file, group: group.value, groupPlace: group.place, event, place, position };
        const entry = toEntry(value, site, options, notes);
        if (PROFILES[file.dialect].protocol.respell) entry.hook.eventKey = written.key;
        isDropped ??= file.isAdopted || isDroppedByAgent(file);
        if (file.source !== "barbless" && (isAstray || isDropped)) entry.hook.missedByAgent = true;
        if (file.isAdopted && entry.reminder) entry.reminder.missedByAgent = true;
        yield entry;
      }
    }
  }
}

/** Some agents drop a whole file over a comment, or over one bad entry. */
function isDroppedByAgent({ source, format, text, fault }: ConfigFile): boolean {
  if (fault || source === "barbless" || format !== "json" || text === undefined) return fault !== undefined;
  return attempt(() => PROFILES[source].setup.installation.obstacleIn(text)) !== undefined;
}

interface Site {
  file: ConfigFile;
  group: JsonObject;
  groupPlace: string;
  event: string;
  place: string;
  position: Position;
}

function toEntry(raw: unknown, site: Site, options: LoadOptions, notes: Notes): Entry {
  const { file, group, groupPlace, place, position } = site;
  const inherited = group.onFailure === undefined ? {} : { onFailure: group.onFailure };
  const meant = isObject(raw) ? mendHandler({ ...inherited, ...raw }, place, file, notes) : raw;
  const { hook, why } = toHook(meant, site, options);
  if (why) notes.report(place, `${why} The hook doesn't run.`);
  const isList = hook.matcher !== undefined && Array.isArray(group.matcher);
  if (isList)
    notes.mend(`${groupPlace}.matcher`, `It must be one string. Write "${plainLine(hook.matcher ?? "", 80)}".`);
  const { fault, missed, isAstray } = checkSelection(hook, group.matcher, groupPlace, notes);
  const isRenamed = ["type", "command", "url", "prompt"].some((key) => asObject(raw)[key] !== asObject(meant)[key]);
  if (file.source !== "barbless" && (isAstray || isList || isRenamed)) hook.missedByAgent = true;

  const entry: Entry = { hook, position, why: why ?? fault };
  const { event, matcher, condition, handler } = hook;
  const reach = missed ?? (handler.type === "unsupported" ? { event, matcher, condition } : undefined);
  if (reach) entry.reminder = reminderOfHook(hook, reach, entry.why !== undefined);
  // The agent may have a type of handler that Barbless lacks.
  if (entry.reminder && !missed && !why) entry.reminder.missedByAgent = false;
  return entry;
}

function toHook(raw: unknown, site: Site, { env, folders }: LoadOptions): { hook: Hook; why?: string } {
  const { file, group, event, place, position } = site;
  const { source, owner, folder, pluginRoot, level, dialect, scope, invokedAs } = file;
  const { handler, why, ...fields } = readOrExplain(raw, file, folders.home);
  const name = fields.name?.trim() || defaultName(handler, raw);
  const hook: Hook = {
    name: shortened(name),
    event,
    handler,
    dialect,
    origin: {
      source,
      owner,
      file: file.file,
      place,
      folder,
      ...(pluginRoot && { pluginRoot }),
      ...(level && { level }),
    },
    timeoutMs: timeoutOf(fields.timeout, { dialect, event, handler }, env),
    onFailure: fields.onFailure ?? "continue",
  };
  const matchers = [group.matcher].flat();
  if (matchers.every((each) => typeof each === "string")) hook.matcher = matchers.join("|");
  if (fields.if?.trim()) hook.condition = fields.if.trim();
  const rules = rulesOf(source);
  if (rules.runsInOrder(group)) hook.sequential = true;
  const nativeName = rules.nativeName(position, owner === "project");
  if (nativeName && !file.isAdopted) hook.nativeName = nativeName;
  if (fields.once) hook.once = true;
  if (fields.enabled === false) hook.isOff = true;
  if (fields.mode === "observe") hook.observes = true;
  if (fields.asWasm !== undefined) hook.asWasm = fields.asWasm;
  if (fields.statusMessage) hook.statusMessage = plainLine(fields.statusMessage, 200);
  if (scope) hook.scope = scope;
  if (invokedAs) hook.invokedAs = invokedAs;
  if (file.fault) hook.isLastGood = true;
  hook.identity = identityOf(hook, fields.name);
  return { hook, why };
}

function readOrExplain(
  raw: unknown,
  file: ConfigFile,
  home: string,
): ReturnType<typeof readHandler> & { why?: string } {
  let why = 'It must be an object, such as {"type": "command", "command": "…"}.';
  try {
    if (isObject(raw)) return readHandler(raw, file, home);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    why = error.message;
  }
  const declaredType = isObject(raw) && typeof raw.type === "string" ? plainLine(raw.type, 40) : "unknown";
  const { name, if: rule, onFailure, enabled, mode } = asObject(raw);
  const known = {
    name: asString(name),
    if: asString(rule),
    onFailure: onFailure === "block" ? "block" : undefined,
    enabled: enabled === false ? false : undefined,
    mode: mode === "observe" ? "observe" : undefined,
  } as const;
  return { handler: { type: "unsupported", declaredType, why }, why, ...known };
}

function defaultName(handler: Handler, raw: unknown): string {
  switch (handler.type) {
    case "wasm": {
      const file = readyMadeName(handler.module) ?? basename(handler.module);
      return /^(index|main|hook)\./.test(file) ? `${basename(dirname(handler.module))}/${file}` : file;
    }
    case "command":
      return [handler.command, ...(handler.args ?? [])].join(" ");
    case "http":
      // A password or a query may be a secret, and names reach the log and the model.
      return handler.url.replace(/[?#].*/s, "").replace(/^([^/]*\/\/)[^/]*@/, "$1");
    case "unsupported": {
      const hint = isObject(raw) ? (raw.command ?? raw.module ?? raw.tool) : raw;
      return typeof hint === "string" && hint.trim() ? hint : handler.declaredType;
    }
    default:
      return `${handler.type}: ${plainLine(handler.prompt, 50)}`;
  }
}

/** Long commands differ at their ends, in a script's name or its arguments. */
function shortened(name: string): string {
  const half = MAX_NAME_LENGTH / 2;
  return plainLine(name.length > MAX_NAME_LENGTH ? `${name.slice(0, half - 1)}…${name.slice(-half)}` : name);
}
