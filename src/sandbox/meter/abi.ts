// What a metered module and the sandbox agree on.

/** The module name of the imports below, and the prefix of the exports. A guest's own names can't start with it. */
export const METER: string = "barbless-meter";

/** What a metered module asks of the host. */
export interface MeterImports {
  /** The module's tank is below zero. Refills it, or throws. */
  refuel(): void;
  /** The module is about to change something that a snapshot doesn't cover: a table, or a passive segment. */
  taint(): void;
  memorySize(): number;
  memoryGrow(pages: number): number;
  /** Called before `table.grow`, and returns its argument. */
  tableGrow(entries: number): number;
}

export const METER_EXPORTS = {
  /** The fuel that the module may use before it must ask again. */
  tank: `${METER}:tank`,
  memory: `${METER}:memory`,
  /** The start function, which the host calls once it knows the module's memory and tank. */
  start: `${METER}:start`,
  /** Followed by an index: each mutable global that the module defines. */
  global: `${METER}:global`,
} as const;

export const PAGE_BYTES: number = 65_536;
export const MAX_PAGES: number = 65_536;

/** About what V8 keeps for one entry of a function table. */
export const TABLE_ENTRY_BYTES: number = 32;

/** What an instance of a module takes, known before it is made. */
export interface Footprint {
  /** The memory that the module defines. */
  memory?: { pages: number; maxPages: number };
  /** Those of its tables, and as many as would weigh what its functions, globals and segments do. */
  tableEntries: number;
  /** False if it has state that the host can't read, and so can't put back. */
  restorable: boolean;
}
