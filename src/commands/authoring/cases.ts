import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, normalize } from "node:path";
import * as z from "zod/mini";
import { isToolEvent } from "../../config/events.js";
import { AGENTS } from "../../event/agent.js";
import { MAX_EVENT_BYTES } from "../../event/limits.js";
import { InputError } from "../../system/errors.js";
import { readText } from "../../system/read-file.js";
import { checked, parseJson } from "../parse-json.js";
import { grantsSchema } from "../publishing/manifest.js";
import { TYPED_EVENTS } from "../publishing/requested.js";

const VERSION = 1;

const text = z.string();
const maybeText = z.optional(text);
const object = z.record(text, z.unknown());
const decision = z.enum(["pass", "allow", "ask", "deny"]);
const inside = (path: string): boolean => !isAbsolute(path) && normalize(path).split("/")[0] !== "..";
const files = z.optional(z.record(text.check(z.refine(inside, "Use a path inside the workspace")), text));

/** A case has at most one of these. Paths may be relative to the workspace. */
const tools = {
  shell: maybeText,
  write: z.optional(z.strictObject({ path: text, text })),
  edit: z.optional(z.strictObject({ path: text, oldText: text, newText: text })),
  read: maybeText,
  fetch: maybeText,
  mcp: z.optional(z.strictObject({ server: text, tool: text, input: z._default(object, {}) })),
};

const expectation = z.strictObject({
  decision: z.optional(decision),
  /** Each of these four is a part of the text that must come back. */
  reason: maybeText,
  context: maybeText,
  message: maybeText,
  halt: maybeText,
  /** `true`: no context and no message. */
  quiet: z.optional(z.boolean()),
  /** The rewritten shell command, whole. */
  command: maybeText,
  /** Files of the workspace afterwards, whole. */
  files,
  /** By default the run must be `ok`, with no warning. */
  status: z.optional(z.enum(["ok", "failed", "timeout", "limit"])),
  warning: maybeText,
});

const step = {
  /** By default `PreToolUse` with a tool, and `UserPromptSubmit` with a prompt. */
  event: z.optional(z.enum(TYPED_EVENTS)),
  ...tools,
  prompt: maybeText,
  /** For `PostToolUse`: what the tool printed. */
  output: maybeText,
  /** For `Stop` and `SubagentStop`. */
  alreadyContinued: z.optional(z.boolean()),
  lastMessage: maybeText,
  /** What the matcher of `SessionStart`, `PreCompact` or `Notification` sees. */
  source: maybeText,
  /** The type of the sub-agent that the event comes from, or is about. */
  subagent: maybeText,
  /** An agent's own JSON, in place of all the above. */
  payload: z.optional(object),
};

/** At the top of the file these are defaults. A case's `files` and `env` add to them; its other fields replace them. */
const setting = {
  config: z.optional(z.unknown()),
  /** By default, those that the manifest asks for. */
  grants: z.optional(grantsSchema),
  /** Written into a new workspace. One that starts with `#!` is executable, and `bin/` is on the PATH. */
  files,
  env: z.optional(z.record(text, text)),
  /** Makes the workspace a repository with `files` committed. `changed` is written after that. */
  git: z.optional(z.strictObject({ branch: z._default(text, "main"), changed: files })),
  agents: z.optional(z.array(z.enum(AGENTS)).check(z.minLength(1))),
};

const namesOneEvent = z.refine<Step>(
  (each) => toolCount(each) <= 1 && (each.payload ? !eventOf(each) : isWhole(each)),
  "Give one event: a tool (shell, write, edit, read, fetch or mcp), a prompt, an event that has no tool, or a payload",
);

const stepSchema = z.strictObject(step);
export const wholeStep: z.ZodMiniType<Step> = stepSchema.check(namesOneEvent);

const caseSchema = z.strictObject({
  name: maybeText,
  ...step,
  ...setting,
  /** Events that come first, in the same session, for a hook that keeps state. */
  before: z.optional(z.array(wholeStep)),
  expect: z.pipe(
    z.transform((value: unknown) => (typeof value === "string" ? { decision: value } : value)),
    expectation.check(
      z.refine((value) => Object.keys(value).length > 0, "Name a decision, or something else to check"),
    ),
  ),
});

const fileSchema = z.strictObject({
  version: z.literal(VERSION),
  ...setting,
  cases: z.array(caseSchema.check(namesOneEvent)).check(z.minLength(1)),
});

export type Step = z.output<typeof stepSchema>;
export type Expectation = z.output<typeof expectation>;
export type Case = z.output<typeof caseSchema> & { placements?: Placement[] };

/** Where a config has put a hook. It replaces the manifest's events and matchers. */
export interface Placement {
  event: string;
  matcher?: string;
  condition?: string;
}

/** The cases of a `cases.json`, each with the file's defaults filled in. */
export function readCases(file: string): Case[] {
  const content = readText(file, MAX_EVENT_BYTES);
  if (content === undefined) throw new InputError(`${file} does not exist. \`barbless new\` writes an example.`);
  const value = parseJson(content, file);
  const newer = z.safeParse(z.object({ version: z.number().check(z.gt(VERSION)) }), value);
  if (newer.success) {
    throw new InputError(`${file} has version ${newer.data.version}, newer than this release's. Upgrade Barbless.`);
  }
  const {
    version: _,
    cases,
    ...defaults
  } = checked(fileSchema, value, (fault) => new InputError(`${file}, ${fault}.`));
  return cases.map((each) => ({
    ...defaults,
    ...each,
    files: { ...defaults.files, ...each.files },
    env: { ...defaults.env, ...each.env },
  }));
}

export function eventOf(each: Step): string | undefined {
  return (
    each.event ?? (toolCount(each) > 0 ? "PreToolUse" : each.prompt === undefined ? undefined : "UserPromptSubmit")
  );
}

function toolCount(each: Step): number {
  return Object.keys(tools).filter((key) => key in each).length;
}

/** Whether it names an event, with a tool just if that event has one. */
function isWhole(each: Step): boolean {
  const event = eventOf(each);
  return event !== undefined && toolCount(each) === (isToolEvent(event) ? 1 : 0);
}

/** `guard.cases.json` for `guard.ts` or `guard.wasm`, else the folder's `cases.json`. */
export function casesFileOf(file: string): string {
  const own = `${file.replace(/\.[^./]+$/, "")}.cases.json`;
  return existsSync(own) ? own : join(dirname(file), "cases.json");
}
