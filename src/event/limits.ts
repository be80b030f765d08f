// The default and the cap of each power, and the sizes of what Barbless reads. docs/limits.md shows the main ones.
import { MIB } from "../system/units.js";
import type { Jail } from "./policy.js";

export const MAX_EVENT_BYTES: number = 16 * MIB;
/** Of an event's JSON, and of a hook's answer. Much code that reads or writes JSON recurses, a hook's too. */
export const MAX_JSON_DEPTH: number = 200;
export const MAX_CONFIG_BYTES: number = 1 * MIB;
export const MAX_MODULE_BYTES: number = 64 * MIB;
/** Of one run's stdout, of its stderr, of its log, and of each text in its verdict. */
export const MAX_OUTPUT_BYTES: number = 1 * MIB;
/** The further files, commands and addresses of one tool call, each of which guards judge by itself. */
export const MAX_READINGS: number = 100;
/** How many hooks may stand between the user's agent and a process. */
export const MAX_HOOK_DEPTH: number = 3;

// One call of a Wasm hook.
export const DEFAULT_WASM_TIMEOUT_MS: number = 5_000;
export const DEFAULT_WASM_MEMORY_MB: number = 128;
/** About a second's work. */
const BASE_FUEL = 300_000_000;
/** Enough for some thirty regular expressions over each byte, so that padding an event can't outrun a guard. */
export const FUEL_PER_EVENT_BYTE: number = 300;

export function defaultFuel(eventBytes: number = 0): number {
  return BASE_FUEL + FUEL_PER_EVENT_BYTE * eventBytes;
}

// One use of a capability.
/** Copying a request stops the main thread, so one far past every capability's own cap never leaves the worker. */
export const MAX_REQUEST_BYTES: number = 8 * MIB;
export const MAX_RANDOM_BYTES: number = 1 * MIB;
export const MAX_STATE_BYTES: number = 1 * MIB;
export const MAX_STATE_KEYS: number = 10_000;
export const MAX_STATE_KEY_LENGTH: number = 1024;
export const MAX_TRANSCRIPT_BYTES: number = 4 * MIB;
export const MAX_GIT_OUTPUT_BYTES: number = 4 * MIB;
/** Of a program's stdin, of its stdout, and of its stderr. */
export const MAX_EXEC_STREAM_BYTES: number = 4 * MIB;
export const MAX_EXEC_ARGS: number = 1_000;
export const MAX_EXEC_LINE_LENGTH: number = 128 * 1024;
/** Of a request's body, and of a response's. */
export const MAX_NET_BODY_BYTES: number = 4 * MIB;
export const MAX_NET_HEADER_BYTES: number = 32 * 1024;

// The jail.
export const JAIL: Readonly<Jail> = {
  memoryBytes: 1024 * MIB,
  fileBytes: 256 * MIB,
  processes: 512,
  tmpBytes: 256 * MIB,
  allMemoryBytes: 2048 * MIB,
  allFileBytes: 512 * MIB,
};
/** Of a workspace's file that a jailed hook changes. */
export const MAX_JAIL_EDIT_BYTES: number = 128 * MIB;
/** Of a file in which its change is merged with another's. */
export const MAX_JAIL_MERGE_BYTES: number = 8 * MIB;
/** What a project's jailed hooks keep between runs. */
export const MAX_JAIL_LAYER: Readonly<{ bytes: number; entries: number }> = { bytes: 256 * MIB, entries: 10_000 };
/** Of a jail that has no overlays. */
export const MAX_JAIL_MOUNTS: number = 1_500;
/** How long a jailed hook waits, on one event, for others that may change the same files. */
export const MAX_JAIL_WAIT_MS: number = 5_000;

// All of an untrusted project's hooks together.
/** On one event. */
export const UNTRUSTED_BUDGET_MS: number = 2_000;
/** The same budget in a one-shot dispatch, for as long as a first build is under way. */
export const UNTRUSTED_FIRST_BUILD_MS: number = 10_000;
export const MAX_UNTRUSTED_HOOKS_PER_EVENT: number = 64;
export const MAX_UNTRUSTED_CODE_BYTES: number = 128 * MIB;
/** Commands are parsed before any hook runs, so this bounds how long a project can hold up the user's. */
export const MAX_UNTRUSTED_COMMANDS_LENGTH: number = 64 * 1024;

// What one untrusted hook says.
export const MAX_UNTRUSTED_NAME_LENGTH: number = 80;
export const MAX_UNTRUSTED_TEXT_LENGTH: number = 600;
/** Of its messages, and of its warnings. */
export const MAX_UNTRUSTED_TEXTS: number = 5;
