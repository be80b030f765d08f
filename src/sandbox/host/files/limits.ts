import { MIB } from "../../../system/units.js";

export const MAX_NAME_LENGTH: number = 255;
export const MAX_LINKS_FOLLOWED: number = 32;
export const MAX_OPEN_FILES: number = 64;
export const MAX_LISTED_ENTRIES: number = 50_000;

/** For one call. A gap that a write leaves in a file counts as written. */
export const MAX_WRITTEN_BYTES: number = 64 * MIB;
/** For one call: files and folders that it creates, opens to write, moves or removes. */
export const MAX_CHANGES: number = 5_000;

/** For a hook's home and temp folders together. */
export const PRIVATE_QUOTA_BYTES: number = 32 * MIB;
export const PRIVATE_QUOTA_ENTRIES: number = 2_000;

/** Each is about the time that it takes. */
export const SYSTEM_CALL_FUEL: number = 500;
export const SYNC_FUEL: number = 200_000;
