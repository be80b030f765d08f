import { MIB } from "../../system/units.js";
import type { Core } from "../load/load.js";
import { MAX_PAGES, METER, METER_EXPORTS, type MeterImports, PAGE_BYTES, TABLE_ENTRY_BYTES } from "../meter/abi.js";
import { GuestMemory } from "./guest-memory.js";
import type { RunningCall } from "./running-call.js";

/** A module runs this much fuel between two looks at the deadline. */
const FUEL_SLICE = 50_000;

const MAX_CORE_INSTANCES = 100;
/** Each memory reserves 10 GB of address space, however small it is. */
const MAX_MEMORIES = 4;

/** Past these, a new instance is cheaper than a restored one. */
const MAX_SNAPSHOT_BYTES = 32 * MIB;
const MAX_SURPLUS_BYTES = 2 * MIB;

/** The fuel that one core instance has in hand. */
interface Tank {
  level?: WebAssembly.Global;
  /** What it was last filled to; 0 if it has not run in this call. */
  filled: number;
}

/** All the core instances of one guest, with their state and their fuel. */
export class Store {
  /** The memory and tables of the snapshot, which count against each call's cap. */
  bytes = 0;
  readonly #current: () => RunningCall;
  readonly #memories = new Map<WebAssembly.Memory, GuestMemory>();
  readonly #globals: { global: WebAssembly.Global; saved?: unknown }[] = [];
  readonly #wasmFunctions = new WeakSet<object>();
  readonly #filledTanks: Tank[] = [];
  #instances = 0;
  #startFuel = 0;
  #restorable = true;
  #saved = false;
  #tainted = false;
  #dirty = false;

  constructor(current: () => RunningCall) {
    this.#current = current;
  }

  instantiate({ module, footprint }: Core, imports: WebAssembly.Imports = {}): WebAssembly.Instance {
    const call = this.#current();
    if (++this.#instances > MAX_CORE_INSTANCES || (footprint.memory && this.#memories.size >= MAX_MEMORIES)) {
      call.budget.end("limit", `It has over ${MAX_CORE_INSTANCES} core instances or ${MAX_MEMORIES} memories.`);
    }
    call.reserve((footprint.memory?.pages ?? 0) * PAGE_BYTES + footprint.tableEntries * TABLE_ENTRY_BYTES);
    this.#restorable &&= footprint.restorable;

    const tank: Tank = { filled: 0 };
    let memory: GuestMemory;
    const meter: MeterImports = {
      refuel: () => this.#refuel(tank),
      taint: () => {
        this.#tainted = true;
      },
      memorySize: () => memory.pages,
      memoryGrow: (pages) => memory.grow(pages >>> 0),
      tableGrow: (entries) => {
        this.#tainted = true;
        this.#current().reserve((entries >>> 0) * TABLE_ENTRY_BYTES);
        return entries;
      },
    };
    const instance = new WebAssembly.Instance(module, { ...this.#chargingCrossings(imports), [METER]: { ...meter } });

    for (const [name, value] of Object.entries(instance.exports)) {
      if (typeof value === "function") this.#wasmFunctions.add(value);
      else if (name === METER_EXPORTS.tank) tank.level = value as WebAssembly.Global;
      else if (name.startsWith(METER_EXPORTS.global)) this.#globals.push({ global: value as WebAssembly.Global });
      else if (name === METER_EXPORTS.memory) memory = this.#adopt(value as WebAssembly.Memory, footprint.memory);
    }
    (instance.exports[METER_EXPORTS.start] as (() => void) | undefined)?.();
    return instance;
  }

  /** Takes the snapshot, once all instances are made. What start functions got from the host must not be replayed. */
  save(): void {
    const call = this.#current();
    this.settleFuel();
    this.bytes = call.budget.memoryUsed;
    this.#startFuel = call.budget.fuelUsed;
    this.#restorable &&= call.crossings === 0 && this.bytes <= MAX_SNAPSHOT_BYTES;
    this.#tainted = false;
    this.#dirty = true;
    if (!this.#restorable) return;
    for (const memory of this.#memories.values()) memory.save();
    for (const entry of this.#globals) entry.saved = entry.global.value;
    this.#saved = true;
  }

  /** Begins a later call, which pays what the first paid for the start, so that both are charged alike. */
  reenter(): void {
    this.restore();
    this.#dirty = true;
    const { budget } = this.#current();
    budget.reserve(this.bytes);
    budget.spend(this.#startFuel);
  }

  /** Whether `restore` can make this as good as new. */
  get reusable(): boolean {
    if (!this.#saved || this.#tainted) return false;
    for (const memory of this.#memories.values()) if (memory.surplusBytes > MAX_SURPLUS_BYTES) return false;
    return true;
  }

  restore(): void {
    if (!this.#dirty) return;
    for (const memory of this.#memories.values()) memory.restore();
    for (const { global, saved } of this.#globals) global.value = saved;
    this.#dirty = false;
  }

  /** Counts what each tank has burnt, and empties it. Throws if the total is past the limit. */
  settleFuel(): void {
    let burnt = 0;
    for (const tank of this.#filledTanks.splice(0)) burnt += this.#drain(tank, 0);
    this.#current().budget.spend(burnt);
  }

  #refuel(tank: Tank): void {
    if (tank.filled === 0) this.#filledTanks.push(tank);
    this.#current().charge(this.#drain(tank, FUEL_SLICE));
  }

  #drain(tank: Tank, refillTo: number): number {
    const level = tank.level as WebAssembly.Global;
    const burnt = tank.filled - level.value;
    level.value = refillTo;
    tank.filled = refillTo;
    return burnt;
  }

  #adopt(memory: WebAssembly.Memory, defined: Core["footprint"]["memory"]): GuestMemory {
    const known = this.#memories.get(memory) ?? new GuestMemory(memory, defined?.maxPages ?? MAX_PAGES, this.#current);
    this.#memories.set(memory, known);
    return known;
  }

  /** Every import that is JavaScript, whether a host function or the bindings' own, costs fuel to call. */
  #chargingCrossings(imports: WebAssembly.Imports): WebAssembly.Imports {
    const charging = (value: WebAssembly.ImportValue): WebAssembly.ImportValue => {
      if (typeof value !== "function" || this.#wasmFunctions.has(value)) return value;
      return (...args: unknown[]): unknown => {
        this.#current().cross();
        return value(...args);
      };
    };
    return mapValues(imports, (items) => mapValues(items, charging));
  }
}

/** The result has no prototype, so that an import named `constructor` finds nothing. */
function mapValues<T, U>(record: Record<string, T>, change: (value: T) => U): Record<string, U> {
  const result: Record<string, U> = Object.create(null);
  for (const name of Object.keys(record)) result[name] = change(record[name] as T);
  return result;
}
