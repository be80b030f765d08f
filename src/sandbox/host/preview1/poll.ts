import { wasi } from "@bjorn3/browser_wasi_shim";
import type { GuestCall } from "../../guest-call.js";
import { monotonicNow, sleepUntil, wallNow } from "../time.js";

const MAX_SUBSCRIPTIONS = 4_096;
const FUEL_PER_SUBSCRIPTION = 50;
const SUBSCRIPTION_BYTES = 48;
const EVENT_BYTES = 32;

interface Subscription {
  userdata: bigint;
  type: number;
  readyAt: bigint;
}

/** `poll_oneoff`. The shim's spins, takes one subscription, and writes no count. Descriptors are always ready. */
export function pollOneoff(call: GuestCall, memory: DataView, ...[input, output, count, countOut]: Four): number {
  if (count === 0 || count > MAX_SUBSCRIPTIONS) return wasi.ERRNO_INVAL;
  call.charge(count * FUEL_PER_SUBSCRIPTION);
  const subscriptions = Array.from({ length: count }, (_, i) =>
    readSubscription(memory, input + i * SUBSCRIPTION_BYTES),
  );
  sleepUntil(call, subscriptions.reduce((a, b) => (b.readyAt < a.readyAt ? b : a)).readyAt);

  const now = monotonicNow();
  const ready = subscriptions.filter(({ readyAt }) => readyAt <= now);
  for (const [index, { userdata, type }] of ready.entries()) {
    const at = output + index * EVENT_BYTES;
    new Uint8Array(memory.buffer, at, EVENT_BYTES).fill(0);
    new wasi.Event(userdata, wasi.ERRNO_SUCCESS, type).write_bytes(memory, at);
  }
  memory.setUint32(countOut, ready.length, true);
  return wasi.ERRNO_SUCCESS;
}

type Four = [number, number, number, number];

function readSubscription(memory: DataView, at: number): Subscription {
  const userdata = memory.getBigUint64(at, true);
  const type = memory.getUint8(at + 8);
  if (type !== wasi.EVENTTYPE_CLOCK) return { userdata, type, readyAt: 0n };

  const timeout = memory.getBigUint64(at + 24, true);
  const isAbsolute = memory.getUint16(at + 40, true) & wasi.SUBCLOCKFLAGS_SUBSCRIPTION_CLOCK_ABSTIME;
  const now = monotonicNow();
  const clockNow = memory.getUint32(at + 16, true) === wasi.CLOCKID_REALTIME ? wallNow() : now;
  return { userdata, type, readyAt: now + timeout - (isAbsolute ? clockNow : 0n) };
}
