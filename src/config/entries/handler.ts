import { join, resolve } from "node:path";
import * as z from "zod/mini";
import type { JsonObject } from "../../event/event.js";
import { type Grants, NO_GRANTS } from "../../event/grants.js";
import { InputError } from "../../system/errors.js";
import { isObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import { readyMadeName } from "../../system/ready-made.js";
import type { ConfigFile } from "../files/config-file.js";
import type { Handler, Source } from "../hook.js";
import { MAX_CONFIG_DEPTH } from "../limits.js";
import { rulesOf, titleOfSource } from "../sources.js";

// Each error is the end of a sentence that begins `"field" must be`.
const text = z.string("a string");
const filled = z.string("a string").check(z.regex(/\S/, "a string that is not empty"));
// A list is judged as a whole, since a report on each of a million items would take seconds.
const texts = z.custom<string[]>(
  (list) => Array.isArray(list) && list.every((item) => typeof item === "string"),
  "a list of strings",
);
const flag = z.boolean("true or false");
const positive = z.number("a number").check(z.positive("more than 0"));
// YAML and TOML authors write `DEBUG: 1`.
const isScalar = (value: unknown): boolean => /^(string|number|boolean)$/.test(typeof value);
const words = z.pipe(
  z.custom<unknown[]>((list) => Array.isArray(list) && list.every(isScalar), "a list of strings"),
  z.transform((list) => list.map(String)),
);
const table = z.pipe(
  z.custom<JsonObject>((pairs) => isObject(pairs) && Object.values(pairs).every(isScalar), "an object of strings"),
  z.transform((pairs) => Object.fromEntries(Object.entries(pairs).map(([key, value]) => [key, String(value)]))),
);

function fields<Shape extends z.core.$ZodShape>(shape: Shape) {
  return z.partial(z.object(shape, "an object"));
}

const grants = fields({
  ...{ read: texts, write: texts, env: texts, net: texts, exec: texts },
  ...{ git: flag, transcript: flag, allow: flag, rewrite: flag },
});

const COMMON = fields({
  name: text,
  timeout: positive,
  if: text,
  once: flag,
  enabled: flag,
  mode: z.enum(["enforce", "observe"], '"enforce" or "observe"'),
  asWasm: flag,
  statusMessage: text,
  onFailure: z.enum(["continue", "block"], '"continue" or "block"'),
});

const WASM = z.extend(
  fields({
    grants,
    limits: fields({ fuel: positive, memoryMb: positive }),
    config: z
      .unknown()
      .check(z.refine((value) => isShallow(value), `plain data, at most ${MAX_CONFIG_DEPTH} levels deep`)),
    sha256: text.check(z.regex(/^[0-9a-f]{64}$/i, "64 hexadecimal digits"), z.toLowerCase()),
    ...{ args: words, env: table, from: text, signer: text },
  }),
  { module: filled },
);

const COMMAND = z.extend(
  fields({
    shell: z.enum(["bash", "powershell"], '"bash" or "powershell"'),
    ...{ args: words, env: table, async: flag, asyncRewake: flag, grants },
  }),
  { command: filled },
);

const HTTP = z.extend(fields({ headers: table, allowedEnvVars: texts, env: table }), { url: filled });
const MODEL = z.extend(fields({ model: text, continueOnBlock: flag }), { prompt: filled });

const SCHEMAS = { wasm: WASM, command: COMMAND, http: HTTP, prompt: MODEL, agent: MODEL };
type RunnableType = keyof typeof SCHEMAS;

export const RUNNABLE_TYPES = Object.keys(SCHEMAS) as RunnableType[];

export function isRunnable(type: unknown): type is RunnableType {
  return typeof type === "string" && Object.hasOwn(SCHEMAS, type);
}

/** Fields that no agent knows, so that it would run the hook as if they were not there. */
export const OUR_FIELDS: readonly string[] = ["enabled", "mode", "asWasm"];

type CommonFields = z.infer<typeof COMMON>;

/** Reads one entry of a `hooks` list. Throws an `InputError` that says what is wrong with it. */
export function readHandler(entry: JsonObject, file: ConfigFile, home: string): CommonFields & { handler: Handler } {
  return { handler: handlerOf(entry, file, home), ...checked(COMMON, entry) };
}

/** What is wrong with the fields that every type of handler has. */
export function commonFaultIn(entry: JsonObject): string | undefined {
  const { error } = COMMON.safeParse(entry);
  return error && faultOf(error, entry);
}

/** The fields that a handler of this type may have. */
export function fieldsOf(type: RunnableType): string[] {
  return ["type", ...Object.keys(COMMON.shape), ...Object.keys(SCHEMAS[type].shape)];
}

function handlerOf(entry: JsonObject, { source, folder }: ConfigFile, home: string): Handler {
  const declared = entry.type;
  if (typeof declared !== "string") throw new InputError('It has no "type". Add one, such as "type": "command".');
  const type = rulesOf(source).handlerTypes.find((known) => known === declared);
  switch (type) {
    case "wasm": {
      const { module, grants, limits = {}, ...rest } = checked(WASM, entry);
      const path = module.startsWith("~/") ? join(home, module.slice(2)) : resolve(folder, module);
      return { type, module: readyMadeName(module) ? module : path, grants: withDefaults(grants), limits, ...rest };
    }
    case "command": {
      const { grants, asyncRewake, ...rest } = checked(COMMAND, entry);
      return { type, ...rest, ...(asyncRewake && { async: true }), grants: withDefaults(grants) };
    }
    case "http":
      return { type, ...checked(HTTP, entry) };
    case "prompt":
    case "agent":
      return { type, ...checked(MODEL, entry) };
    default:
      return unsupported(plainLine(declared, 40), source);
  }
}

function unsupported(declaredType: string, source: Source): Handler {
  const agent = titleOfSource(source);
  const move = "Move it to ~/.config/barbless/hooks.json, or to the project's .barbless/hooks.json.";
  if (declaredType === "wasm") {
    throw new InputError(`${agent} has no "wasm" handlers, and may drop the hooks beside one. ${move}`);
  }
  let why = `Barbless has no "${declaredType}" handlers. The types are ${rulesOf(source).handlerTypes.join(", ")}.`;
  if (declaredType === "mcp_tool")
    why = 'An "mcp_tool" hook needs the agent\'s own MCP connections. Only the agent can run it.';
  else if (isRunnable(declaredType)) why = `${agent} has no "${declaredType}" handlers. ${move}`;
  return { type: "unsupported", declaredType, why };
}

function checked<Schema extends z.ZodMiniType>(schema: Schema, entry: JsonObject): z.infer<Schema> {
  const result = schema.safeParse(entry);
  if (result.success) return result.data;
  throw new InputError(faultOf(result.error, entry));
}

function faultOf({ issues }: z.core.$ZodError, entry: JsonObject): string {
  const [{ path, message }] = issues as [z.core.$ZodIssue];
  const field = plainLine(path.join("."), 60);
  return entry[`${String(path[0])}`] === undefined
    ? `It has no "${field}". Add one.`
    : `"${field}" must be ${message}.`;
}

function withDefaults(asked: Partial<Grants> = {}): Grants {
  return { ...NO_GRANTS, ...Object.fromEntries(Object.entries(asked).filter(([, value]) => value !== undefined)) };
}

function isShallow(value: unknown, depth: number = MAX_CONFIG_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return typeof value !== "bigint";
  return depth > 0 && Object.values(value).every((inner) => isShallow(inner, depth - 1));
}
