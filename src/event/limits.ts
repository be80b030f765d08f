import { MIB } from "../system/units.js";
import type { Jail } from "./policy.js";

export const MAX_EVENT_BYTES: number = 16 * MIB;
export const MAX_CONFIG_BYTES: number = 1 * MIB;
export const MAX_MODULE_BYTES: number = 64 * MIB;
/** Of one run's stdout, of its stderr, of its log, and of each text in its verdict. */
export const MAX_OUTPUT_BYTES: number = 1 * MIB;

export const DEFAULT_WASM_TIMEOUT_MS: number = 5_000;
export const DEFAULT_WASM_MEMORY_MB: number = 128;

/** Shared by all of an untrusted project's hooks on one event. */
export const UNTRUSTED_BUDGET_MS: number = 2_000;
/** The same budget in a one-shot dispatch, for as long as a first build is under way. */
export const UNTRUSTED_FIRST_BUILD_MS: number = 10_000;

export const JAIL: Readonly<Jail> = {
  memoryBytes: 1024 * MIB,
  fileBytes: 256 * MIB,
  processes: 512,
  tmpBytes: 256 * MIB,
};
