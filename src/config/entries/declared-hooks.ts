import { basename, dirname } from "node:path";
import type { Position } from "../../agents/config-rules.js";
import { canonicalEventName } from "../../agents/index.js";
import type { JsonObject } from "../../event/event.js";
import { InputError } from "../../system/errors.js";
import { isObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import { readyMadeName } from "../../system/ready-made.js";
import { isKnownEvent } from "../events.js";
import type { ConfigFile } from "../files/config-file.js";
import type { Handler, Hook, Problem } from "../hook.js";
import { MAX_PROBLEMS, MAX_PROJECT_HOOKS, MAX_PROJECT_PARTS } from "../limits.js";
import type { LoadOptions } from "../load.js";
import { conditionFault } from "../matching/condition.js";
import { matcherFault } from "../matching/matcher.js";
import { rulesOf } from "../sources.js";
import { identityOf } from "./duplicates.js";
import { readHandler } from "./handler.js";
import { timeoutOf } from "./timeouts.js";

/** A handler on its way to becoming a hook. Once it has a `why`, it is inactive. */
export interface Entry {
  hook: Hook;
  why?: string;
  position: Position;
}

const GROUP = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "…"}]}';
const MAX_NAME_LENGTH = 100;

/** What is left for one owner's files. */
export interface Allowance {
  hooks: number;
  /** Events and groups. */
  parts: number;
}

/** The handlers of one config, in its order. A bad part adds a problem, and costs that part only. */
export function* declaredHooks(
  file: ConfigFile,
  options: LoadOptions,
  problems: Problem[],
  left: Allowance,
): Generator<Entry> {
  const refuse = (place: string): void => {
    const message = `A project may declare ${MAX_PROJECT_HOOKS} hooks, in ${MAX_PROJECT_PARTS} events and groups. Nothing from here on is loaded. Remove some.`;
    problems.unshift({ file: file.file, place, message });
  };
  const report = (place: string, message: string): void => {
    if (problems.length <= MAX_PROBLEMS) problems.push({ file: file.file, place, message });
  };
  const events = file.data.hooks ?? {};
  if (!isObject(events)) return report("hooks", `It must be an object of events, such as {"PreToolUse": [${GROUP}]}.`);
  for (const key of Object.keys(file.data)) {
    if (isKnownEvent(key))
      report(key, 'An event belongs inside "hooks". Its hooks don\'t run until it is moved there.');
  }

  for (const key of Object.keys(events)) {
    const groups = events[key];
    const eventPlace = `hooks.${plainLine(key, 60)}`;
    if (--left.parts < 0) return refuse(eventPlace);
    const named = canonicalEventName(file.dialect, key);
    // Agents keep settings beside the events, such as `state` and `disabled`.
    const holdsGroups = Array.isArray(groups) && groups.some(isObject);
    if (groups === null || groups === undefined || (!holdsGroups && !isKnownEvent(named))) continue;
    if (!Array.isArray(groups)) {
      report(eventPlace, `It must be a list, such as [${GROUP}]. Its hooks don't run.`);
      continue;
    }

    const event = named === "Stop" && file.scope?.kind === "subagent" ? "SubagentStop" : named;
    for (const [groupIndex, group] of groups.entries()) {
      const groupPlace = `${eventPlace}[${groupIndex}]`;
      if (--left.parts < 0) return refuse(groupPlace);
      if (!isObject(group) || !Array.isArray(group.hooks)) {
        report(groupPlace, `It must be a group with a list of "hooks", such as ${GROUP}. It doesn't run.`);
        continue;
      }
      const fault = matcherFault(group.matcher, file.dialect, event);
      if (fault) report(`${groupPlace}.matcher`, `${fault} The group's hooks don't run.`);

      for (const [index, raw] of group.hooks.entries()) {
        const place = `${groupPlace}.hooks[${index}]`;
        if (--left.hooks < 0) return refuse(place);
        const position = { file: file.file, event: snakeCase(event), group: groupIndex, index };
        const { hook, why } = toHook(raw, { file, group, event, place, position }, options);
        if (why) report(place, `${why} The hook doesn't run.`);
        yield { hook, position, why: why ?? fault };
      }
    }
  }
}

interface Site {
  file: ConfigFile;
  group: JsonObject;
  event: string;
  place: string;
  position: Position;
}

function toHook(raw: unknown, site: Site, { env, folders }: LoadOptions): { hook: Hook; why?: string } {
  const { file, group, event, place, position } = site;
  const { source, owner, folder, pluginRoot, dialect, scope, invokedAs } = file;
  const { handler, why, ...fields } = readOrExplain(raw, file, folders.home);
  const name = fields.name?.trim() || defaultName(handler, raw);
  const hook: Hook = {
    name: shortened(name),
    event,
    handler,
    dialect,
    origin: { source, owner, file: file.file, place, folder, ...(pluginRoot && { pluginRoot }) },
    timeoutMs: timeoutOf(fields.timeout, { dialect, event, handler }, env),
    onFailure: fields.onFailure ?? "continue",
  };
  if (typeof group.matcher === "string") hook.matcher = group.matcher;
  if (fields.if?.trim()) hook.condition = fields.if.trim();
  const rules = rulesOf(source);
  if (rules.runsInOrder(group)) hook.sequential = true;
  const nativeName = rules.nativeName(position, owner === "project");
  if (nativeName) hook.nativeName = nativeName;
  if (fields.once) hook.once = true;
  if (fields.statusMessage) hook.statusMessage = plainLine(fields.statusMessage, 200);
  if (scope) hook.scope = scope;
  if (invokedAs) hook.invokedAs = invokedAs;
  hook.identity = identityOf(hook, fields.name);
  return { hook, why: why ?? (hook.condition && conditionFault(hook.condition)) };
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
  return { handler: { type: "unsupported", declaredType, why }, why };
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

function snakeCase(name: string): string {
  return name
    .slice(0, 60)
    .replace(/(?<=[a-z])[A-Z]/g, "_$&")
    .toLowerCase();
}
