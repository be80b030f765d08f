export const MIB: number = 1024 * 1024;
/** A timer that is set for longer fires at once. It is also the most that an Int32Array holds. */
export const MAX_TIMER_MS: number = 2 ** 31 - 1;
