// Finds the events, groups and handlers in a config, also where they are nested or named a little wrongly.
import { canonicalEventName } from "../../agents/index.js";
import { PROFILES } from "../../agents/profiles.js";
import type { JsonObject } from "../../event/event.js";
import { asObject, isObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import { eventSpelledLike, GUARDED_EVENT, isKnownEvent, meantEvent } from "../events.js";
import type { ConfigFile } from "../files/config-file.js";
import { MAX_KEYS, MAX_TOP_KEYS } from "../limits.js";
import { bare, nearest } from "../nearest.js";
import { rulesOf, titleOfSource } from "../sources.js";
import type { Notes } from "./notes.js";

const GROUP = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "…"}]}';
const HANDLER_KEYS = ["type", "command", "module", "url", "prompt"];
/** People park hooks under such a key on purpose. */
const PARKED = /^[_$/#]|off$|disabled|old$|backup|example/i;

interface Part {
  value: unknown;
  place: string;
  /** Its agent would not find it. */
  isAstray: boolean;
}

interface WrittenEvent extends Part {
  /** By its common name. */
  event: string;
  key: string;
}

interface WrittenGroup extends Part {
  value: JsonObject;
  handlers: Part[];
}

export function* eventsIn(file: ConfigFile, notes: Notes): Generator<WrittenEvent> {
  for (const { path, value } of file.hidden ?? []) {
    const [, key, ...deeper] = path.map(String);
    if (key === undefined) yield* eventsUnder({ value, place: "hooks", isAstray: true }, file, notes);
    else if (deeper.length === 0) yield* eventAt(key, { value, place: placeOf(path), isAstray: true }, file, notes);
    else {
      const message = "It appears twice in one object, and only the later one counts. Give each an object of its own.";
      notes.lapse(placeOf(path), message, [meantEvent(key) ?? key]);
    }
  }
  for (const [index, key] of Object.keys(file.data).entries()) {
    const value = file.data[key];
    if (key === "hooks") yield* eventsUnder({ value, place: key, isAstray: false }, file, notes);
    if (key === "hooks" || index >= MAX_TOP_KEYS || typeof value !== "object") continue;
    const stray = { value, place: plainLine(key, 60), isAstray: true };
    if (eventSpelledLike(key) && holdsHandlers(value)) {
      notes.mend(stray.place, 'An event belongs inside "hooks". Move it there.');
      yield* eventAt(key, stray, file, notes);
    } else if (isHooksKey(key) && (file.source === "barbless" || eventsHeldBy(value).length > 0)) {
      notes.mend(stray.place, 'It is read as the list of hooks. Write "hooks".');
      yield* eventsUnder(stray, file, notes);
    } else if (!PARKED.test(key)) {
      const events = [...eventsHeldBy(value), ...eventsHeldBy(asObject(value).hooks)];
      const message = 'The hooks in it don\'t run. Move them to "hooks", at the top of the file.';
      if (events.length > 0) notes.lapse(stray.place, message, events);
    }
  }
  if (file.source === "barbless" && file.data.hooks === undefined && isHandler(file.data)) {
    notes.lapse(undefined, `A handler needs an event. Write {"hooks": {"PreToolUse": [${GROUP}]}}.`, [GUARDED_EVENT]);
  }
}

/** Whether a key at the top of a config may hold its hooks. */
export function mayHoldHooks(key: string): boolean {
  return isHooksKey(key) || eventSpelledLike(key) !== undefined;
}

function* eventsUnder(part: Part, file: ConfigFile, notes: Notes): Generator<WrittenEvent> {
  const { value: events, place } = part;
  if (events === null || events === undefined) return;
  if (!isObject(events) || holdsHandlers(events)) {
    const isEmpty = events === false || (Array.isArray(events) && events.length === 0);
    const message = `It must be an object of events, such as {"PreToolUse": [${GROUP}]}.`;
    return notes.lapse(place, message, isEmpty ? [] : [GUARDED_EVENT]);
  }
  for (const [key, value] of Object.entries(events)) {
    const inner = { ...part, value, place: `${place}.${plainLine(key, 60)}` };
    if (place === "hooks" && key === "hooks") {
      notes.mend(inner.place, '"hooks" is written twice, one inside the other. Remove one.');
      yield* eventsUnder({ ...inner, isAstray: true }, file, notes);
    } else yield* eventAt(key, inner, file, notes);
  }
}

function* eventAt(key: string, part: Part, file: ConfigFile, notes: Notes): Generator<WrittenEvent> {
  const { value, place } = part;
  const { dialect, source } = file;
  const named = canonicalEventName(dialect, key);
  // Agents keep settings beside the events, such as `state` and `disabled`.
  const holdsGroups = Array.isArray(value) ? value.some(isObject) : holdsHandlers(value);
  if (value === null || value === undefined) return;
  if (!holdsGroups && !isKnownEvent(named) && !eventSpelledLike(key)) {
    const events = PARKED.test(key) ? [] : eventsHeldBy(value);
    if (events.length > 0) notes.lapse(place, 'The events in it belong directly in "hooks". Move them there.', events);
    return;
  }

  const event = meantEvent(named) ?? named;
  const own = PROFILES[dialect].protocol.events.find((each) => canonicalEventName(dialect, each) === event);
  const isMisspelt =
    event !== named || (!rulesOf(source).takesCommonEventNames && own !== undefined && own !== key && event === key);
  if (isMisspelt)
    notes.mend(place, `${titleOfSource(source)} is not known to have this event. Write "${own ?? event}".`);
  yield { ...part, event, key, isAstray: part.isAstray || isMisspelt };
}

/** A part that can't be read as a group is reported, and `undefined` holds its place. */
export function* groupsIn(written: WrittenEvent, file: ConfigFile, notes: Notes): Generator<WrittenGroup | undefined> {
  const { readEntry } = rulesOf(file.source);
  const at = { key: written.key, folder: file.folder, inProject: file.owner === "project" };
  for (const part of itemsOf(written, notes)) {
    const entry = isObject(part.value) && part.value.hooks === undefined && readEntry?.(part.value, at);
    yield entry
      ? { ...part, value: { matcher: entry.matcher }, handlers: [{ ...part, value: entry.handler }] }
      : groupAt(part, written.event, notes);
  }
}

function groupAt(part: Part, event: string, notes: Notes): WrittenGroup | undefined {
  const { value: group, place } = part;
  const keys = Object.keys(asObject(group)).slice(0, MAX_KEYS);
  const key = keys.includes("hooks") ? "hooks" : keys.find((each) => isHooksKey(each) || /^handlers?$/i.test(each));
  for (const each of keys) {
    const inner = eventSpelledLike(each);
    const message = 'An event belongs directly in "hooks". Its hooks don\'t run until it is moved there.';
    if (inner) notes.lapse(`${place}.${plainLine(each, 60)}`, message, [inner]);
  }
  if (isObject(group) && key === undefined && isHandler(group)) {
    notes.mend(place, `A handler belongs in a group's "hooks". Write ${GROUP}.`);
    const { matcher, ...handler } = group;
    return { value: { matcher }, place, isAstray: true, handlers: [{ value: handler, place, isAstray: true }] };
  }
  if (!isObject(group) || key === undefined || typeof group[key] !== "object" || group[key] === null) {
    notes.lapse(place, `It must be a group with a list of "hooks", such as ${GROUP}. It doesn't run.`, [event]);
    return undefined;
  }
  if (isHandler({ ...group, type: undefined })) {
    notes.lapse(place, "A handler's fields stand beside \"hooks\", and don't run. Move them into that list.", [event]);
  }
  const list = {
    value: group[key],
    place: `${place}.${plainLine(key, 60)}`,
    isAstray: part.isAstray || key !== "hooks",
  };
  if (key !== "hooks") notes.mend(list.place, 'It is read as the list of handlers. Write "hooks".');
  return { ...part, value: group, handlers: itemsOf(list, notes) };
}

/** The items of a list, or the one that stands in its place. */
function itemsOf({ value, place, isAstray }: Part, notes: Notes): Part[] {
  if (Array.isArray(value)) return value.map((item, index) => ({ value: item, place: `${place}[${index}]`, isAstray }));
  if (holdsHandlers(value)) notes.mend(place, "It must be a list. Put it between [ and ].");
  return [{ value, place, isAstray: true }];
}

function isHooksKey(key: string): boolean {
  return key === "hooks" || (/^\W*h/i.test(key) && nearest(key, ["hooks"]) !== undefined);
}

function isHandler(value: JsonObject): boolean {
  const keys = Object.keys(value).slice(0, MAX_KEYS);
  return keys.some((key) => typeof value[key] === "string" && HANDLER_KEYS.includes(bare(key)));
}

/** Whether a value is a group or a handler, or a list with one. */
function holdsHandlers(value: unknown): boolean {
  const isOne = (each: unknown): boolean =>
    isObject(each) && (Array.isArray(each.hooks) || isHandler(each) || isHandler(asObject(each.hooks)));
  return Array.isArray(value) ? value.some(isOne) : isOne(value);
}

function eventsHeldBy(value: unknown): string[] {
  const entries = Object.entries(asObject(value)).slice(0, MAX_KEYS);
  return entries.flatMap(([key, groups]) => (holdsHandlers(groups) && eventSpelledLike(key)) || []);
}

function placeOf(path: readonly (string | number)[]): string {
  return path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${plainLine(step, 60)}`))
    .join("")
    .slice(1);
}
