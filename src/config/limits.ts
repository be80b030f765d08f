import { MIB } from "../system/units.js";

const KIB = 1024;

/** The newest `version` of Barbless's own files that this release reads. */
export const CONFIG_VERSION: number = 1;

export const MAX_FRONTMATTER_BYTES: number = 32 * KIB;
/** Of a Wasm handler's `config`. */
export const MAX_CONFIG_DEPTH: number = 64;
/** Of a matcher, and of an `if` rule. */
export const MAX_PATTERN_LENGTH: number = 4 * KIB;
/** Reported for the user's files, and as many again for the project's. */
export const MAX_PROBLEMS: number = 20;
/** The keys of one group or handler, and the names in one matcher, that are searched for slips. */
export const MAX_KEYS: number = 24;
/** The same, for the keys at the top of a file. */
export const MAX_TOP_KEYS: number = 200;
/** Names read in one folder of configs, sub-agents or skills. */
export const MAX_FOLDER_ENTRIES: number = 2_000;

// A project is read before anyone trusts it, and the user's own hooks wait for that. So all its work is bounded.
export const MAX_PROJECT_HOOKS: number = 256;
export const MAX_PROJECT_PATHS: number = 1_000;
export const MAX_PROJECT_CONFIG_BYTES: number = 2 * MIB;
export const MAX_PROJECT_TOML_BYTES: number = 128 * KIB;
/** A hook in frontmatter takes about 50. */
export const MAX_PROJECT_YAML_TOKENS: number = 5_000;
/** Events and groups together. */
export const MAX_PROJECT_PARTS: number = 2_000;
/** All regex matchers and `if` rules of an untrusted project together. */
export const MAX_UNTRUSTED_PATTERN_LENGTH: number = 4 * KIB;
export const MAX_UNTRUSTED_PATH_RULES: number = 32;
/** Characters of shell that are parsed to find the entries that are Barbless itself. */
export const MAX_PROJECT_PARSING_COST: number = 16 * KIB;
