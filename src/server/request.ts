import { isAbsolute } from "node:path";
import * as z from "zod/mini";
import type { Source } from "../config/hook.js";
import { AGENTS, type Agent } from "../event/agent.js";
import { InputError } from "../system/errors.js";
import { rememberLast } from "../system/remember-last.js";
import type { Environment } from "../system/user-folders.js";
import { parseExports } from "./bash-exports.js";
import type { Fields } from "./exchange.js";

/** One event, and who sent it. */
export interface Request {
  event: Buffer;
  cwd: string;
  env: Environment;
  agent?: Agent;
  /** Configs to read besides Barbless's own. */
  sources: Source[];
  /** The folder of the Barbless installation that the client belongs to. */
  package?: string;
  /** The process that waits for the reply. */
  pid?: number;
  /** Its umask and limits, on a system where the server can't read them. */
  limits?: string;
}

const AbsolutePath = z.string().check(z.refine(isAbsolute));
const Header = z.object({
  cwd: AbsolutePath,
  agent: z.optional(z.enum(AGENTS)),
  sources: z.array(z.enum(["barbless", ...AGENTS])),
  package: z.optional(AbsolutePath),
  pid: z.optional(z.pipe(z.coerce.number(), z.int().check(z.gt(0)))),
  limits: z.optional(z.string()),
});

/** Fields with other names are ignored, so that the exchange can grow. */
export function parseRequest(fields: Fields): Request {
  const texts = new Map<string, string>();
  const variables: string[] = [];
  let event: Buffer = Buffer.alloc(0);
  for (const field of fields) {
    const equals = field.indexOf("=");
    const name = field.toString("latin1", 0, equals);
    if (name === "event") event = field.subarray(equals + 1);
    else if (name === "exports" || name === "env") variables.push(field.toString("latin1"));
    else texts.set(name, field.toString("utf8", equals + 1));
  }

  const header = Header.safeParse({ ...Object.fromEntries(texts), sources: texts.get("sources")?.split(",") ?? [] });
  if (!header.success) {
    throw new InputError(`The request's ${String(header.error.issues[0]?.path[0])} is missing or wrong.`);
  }
  return { ...header.data, event, env: environmentIn(variables.join("\0")) };
}

/** From the `exports` and `env` fields, a byte to a character. An agent sends the same with each event. */
const environmentIn = rememberLast((fields: string): Environment => {
  const env = new Map<string, string>();
  for (const field of fields.split("\0")) {
    const value = Buffer.from(field.slice(field.indexOf("=") + 1), "latin1");
    if (field.startsWith("exports=")) for (const variable of parseExports(value)) env.set(...variable);
    else assign(env, value.toString());
  }
  return Object.freeze(Object.fromEntries(env));
});

/** `NAME=VALUE` sets a variable, and `NAME` alone removes it. */
function assign(env: Map<string, string>, assignment: string): void {
  const equals = assignment.indexOf("=");
  if (equals < 0) env.delete(assignment);
  else env.set(assignment.slice(0, equals), assignment.slice(equals + 1));
}
