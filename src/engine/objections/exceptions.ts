// Calls that the user lets pass although a hook objects. Each is a file, so that of two processes only one can use it up.
import { existsSync, readdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { yieldsToChoices } from "../../config/choices/choices.js";
import type { Hook } from "../../config/hook.js";
import type { Event } from "../../event/event.js";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { sha256 } from "../../system/digest.js";
import { attempt } from "../../system/errors.js";
import { isObject, parseObject } from "../../system/json.js";
import { readText } from "../../system/read-file.js";
import { saveFile } from "../../system/save-file.js";

const stored = z.object({
  version: z.literal(1),
  /** From `callDigest`. */
  call: z.string().check(z.regex(/^[\da-f]{64}$/)),
  project: z.optional(z.string()),
  /** From `hookKey`. A hook that the user has not heard from still has its say. */
  hooks: z.array(z.string()),
  excerpt: z.string(),
  /** Absent, the exception lasts. Present, it serves once before this time. */
  expires: z.optional(z.number()),
  /** The call has passed, and only the permission request that may follow it is left. */
  isUsed: z.optional(z.boolean()),
});

export type Exception = z.output<typeof stored>;

const PERMISSION_REQUEST_MS = 60_000;

/** The same only for the same call in the same folder. Nothing, for an event that no exception can cover. */
export function callDigest(event: Event, project: string | undefined): string | undefined {
  let call: unknown;
  if (event.kind === "userPromptSubmit") call = event.prompt;
  else if (event.kind !== "preToolUse" && event.kind !== "permissionRequest") return undefined;
  else {
    const { tool } = event;
    // A model words a command's description anew each time. A flag, such as one to leave the sandbox, counts.
    const flags = Object.keys(tool.input).filter((key) => tool.input[key] === true);
    call = tool.kind === "shell" ? [tool.kind, tool.command, flags.sort()] : [tool.kind, tool.name, tool.input];
  }
  return attempt(() => sha256(JSON.stringify([project, event.session.cwd, call], withSortedKeys)));
}

function withSortedKeys(_key: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

const keys = new WeakMap<Hook["origin"], string>();

/** Stands for a hook whose name may hold a secret. Nothing, if no exception may touch the hook. */
export function hookKey(hook: Hook): string | undefined {
  if (!yieldsToChoices(hook)) return undefined;
  const { origin, name } = hook;
  if (!keys.has(origin)) keys.set(origin, sha256(`${origin.owner} ${name}`).slice(0, 24));
  return keys.get(origin);
}

export class Exceptions {
  readonly #folder: string;

  constructor(choicesFolder: string) {
    this.#folder = join(choicesFolder, "exceptions");
  }

  /** For one event: whether a hook's objection is lifted. Nothing is read until a hook objects. */
  on(event: Event, project: string | undefined, { usesUp = true } = {}): (hook: Hook) => boolean {
    let found: Exception | null | undefined;
    let isTaken: boolean | undefined;
    return (hook) => {
      if (found === undefined) {
        const call = existsSync(this.#folder) ? callDigest(event, project) : undefined;
        found = (call && this.find(call)) || null;
      }
      if (!found?.hooks.includes(hookKey(hook) ?? "")) return false;
      if (found.isUsed && event.kind !== "permissionRequest") return false;
      isTaken ??= found.expires === undefined || !usesUp || this.#useUp(found, event);
      return isTaken;
    };
  }

  find(call: string): Exception | undefined {
    const text = attempt(() => readText(this.#path(call), MAX_CONFIG_BYTES));
    const data = text === undefined ? undefined : stored.safeParse(parseObject(text)).data;
    return data?.call === call && (data.expires ?? Number.POSITIVE_INFINITY) > Date.now() ? data : undefined;
  }

  all(): Exception[] {
    return this.#calls()
      .flatMap((call) => this.find(call) ?? [])
      .filter(({ isUsed }) => !isUsed);
  }

  /** Also clears out those whose time is over. */
  grant(exception: Exception): void {
    for (const call of this.#calls()) if (!this.find(call)) this.revoke(call);
    this.#save(exception);
  }

  /** Whether it was this call that removed it. */
  revoke(call: string): boolean {
    return attempt(() => unlinkSync(this.#path(call)) ?? true) === true;
  }

  #useUp(exception: Exception, { kind }: Event): boolean {
    if (!this.revoke(exception.call)) return false;
    const expires = Date.now() + PERMISSION_REQUEST_MS;
    if (kind === "preToolUse") attempt(() => this.#save({ ...exception, expires, isUsed: true }));
    return true;
  }

  #save(exception: Exception): void {
    saveFile(this.#path(exception.call), `${JSON.stringify(exception)}\n`, { private: true });
  }

  #calls(): string[] {
    const names = attempt(() => readdirSync(this.#folder)) ?? [];
    return names.flatMap((name) => /^([\da-f]{64})\.json$/.exec(name)?.[1] ?? []);
  }

  #path(call: string): string {
    return join(this.#folder, `${call}.json`);
  }
}
