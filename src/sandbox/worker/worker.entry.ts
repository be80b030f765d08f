// A worker's work. It keeps one instance of each guest, and puts it back to its snapshot between calls.

import { workerData } from "node:worker_threads";
import { attempt } from "../../system/errors.js";
import { MIB } from "../../system/units.js";
import { unpackTexts } from "../large-texts.js";
import { BATCH_MS, type Guest, type GuestResult, type Task } from "../protocol.js";
import { createLinkers, type Entry, type Linker } from "./guest-instance.js";
import { MainThread } from "./main-thread.js";
import { type Ending, resultOf } from "./result.js";
import { RunningCall } from "./running-call.js";
import { Store } from "./store.js";

const MAX_GUESTS = 128;
const MAX_IDLE_BYTES = 512 * MIB;
const BURST_MS = 10;

interface Resident {
  guest: Guest;
  link: Linker;
  instance?: { store: Store; entry: Entry };
  usedAt: number;
}

const main = new MainThread(workerData as Int32Array);
const residents = new Map<number, Resident>();
const toRestore = new Set<Store>();
let running: RunningCall;
let calls = 0;
let lastTaskAt = 0;
const current = (): RunningCall => running;
const linkerFor = createLinkers(current);

/** Runs a task's guests in turn. The result is shorter than the task if they prove slow. */
export default function runTask(given: Task): GuestResult[] {
  const task = given.isPacked ? unpackTexts(given) : given;
  const results: GuestResult[] = [];
  let spentMs = 0;
  for (const [index, id] of task.guests.entries()) {
    const result = runGuest(residents.get(id) ?? admit(index), index, task);
    results.push(result);
    spentMs += result.ms;
    if (spentMs > BATCH_MS) break;
  }
  main.announce(0, 0);
  // After the answer has left, so that nobody waits for it.
  setImmediate(restoreSoon);
  return results;
}

function runGuest(resident: Resident, index: number, task: Task): GuestResult {
  const { guest, instance } = resident;
  resident.usedAt = ++calls;
  resident.instance = undefined;
  main.announce(index, guest.spec.timeoutMs);
  running = new RunningCall(guest, index, task, main);

  const store = instance?.store ?? new Store(current);
  let entry = instance?.entry;
  let ending: Ending;
  try {
    if (entry) store.reenter();
    else entry = resident.link(store);
    ending = { returned: entry(task.event) };
    store.settleFuel();
  } catch (thrown) {
    ending = { thrown };
    // If the fuel is past its limit, the budget notes that.
    attempt(() => store.settleFuel());
  }

  // Bindings are poisoned by a trap, and a handle left open would outlive the snapshot.
  const leftHandles = running.releaseAll("thrown" in ending && running.budget.ended?.status !== "ok");
  if (entry && "returned" in ending && !leftHandles && store.reusable) {
    resident.instance = instance ?? { store, entry };
    toRestore.add(store);
    if (!instance) evict();
  }
  return resultOf(running, guest.artifact.kind === "typed", ending);
}

function admit(index: number): Resident {
  main.announce(index, 0);
  const { value: guest } = main.ask({ index, name: "guest", args: [], remainingMs: 0 }) as { value: Guest };
  const resident: Resident = { guest, link: linkerFor(guest), usedAt: ++calls };
  residents.set(guest.id, resident);
  evict();
  return resident;
}

/** Forgets the guests that have waited longest, past a count and a size. */
function evict(): void {
  let bytes = 0;
  const newestFirst = [...residents.values()].sort((a, b) => b.usedAt - a.usedAt);
  for (const [rank, { guest, instance }] of newestFirst.entries()) {
    bytes += instance?.store.bytes ?? 0;
    if (rank >= MAX_GUESTS || bytes > MAX_IDLE_BYTES) residents.delete(guest.id);
  }
}

/** In a burst the next task is near. Otherwise the main thread, which often shares this core, gets to answer first. */
function restoreSoon(): void {
  const now = performance.now();
  if (now - lastTaskAt < BURST_MS) restoreAll();
  else setTimeout(restoreAll, BURST_MS);
  lastTaskAt = now;
}

function restoreAll(): void {
  for (const store of toRestore) store.restore();
  toRestore.clear();
}
