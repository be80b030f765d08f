// The engine's local time is UTC. This makes it the user's, from the offset that the host tells.
import script from "barbless:hook/script@1.1.0";
import { dependsOnCall } from "../build-time.js";
import { isInCall } from "../call.js";

type Method = (this: Date, ...args: unknown[]) => number;

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
/** A text with these in it names its zone. So does a bare ISO date, which means UTC. */
const HAS_ZONE = /^\d{4}(-\d\d){0,2}$|\d\s*Z\b|GMT|UTC|\b[ECMP][SD]T\b|:\d\d(\.\d+)?\s*[+-]\d\d/i;

const NativeDate = Date;
const methods = NativeDate.prototype as unknown as Record<string, Method>;
const { parse } = NativeDate;
const { toString: toText } = NativeDate.prototype;

let known = { time: Number.NaN, offset: 0 };

/** In milliseconds. Formatting one date asks many times about the same moment. */
function offsetAt(time: number): number {
  dependsOnCall();
  if (!isInCall() || Number.isNaN(time)) return 0;
  if (time !== known.time) known = { time, offset: script.utcOffset(time) * MINUTE };
  return known.offset;
}

/** A date whose UTC fields are the local ones of `date`. */
function toWall(date: Date): Date {
  return new NativeDate(date.getTime() + offsetAt(date.getTime()));
}

/** Around a change of the clocks, a time that is skipped or comes twice counts by the earlier offset. */
function fromWall(wall: number): number {
  const [before, after] = [offsetAt(wall - DAY), offsetAt(wall + DAY)];
  const isAfter = before !== after && offsetAt(wall - before) !== before && offsetAt(wall - after) === after;
  return wall - (isAfter ? after : before);
}

function parseLocal(text: string): number {
  return HAS_ZONE.test(text) ? parse(text) : fromWall(parse(text));
}

for (const field of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes"]) {
  const [get, set] = [methods[`getUTC${field}`] as Method, methods[`setUTC${field}`]];
  methods[`get${field}`] = function () {
    return get.call(toWall(this));
  };
  if (!set) continue;
  methods[`set${field}`] = function (...args) {
    return this.setTime(fromWall(set.apply(toWall(this), args)));
  };
}

Object.assign(NativeDate.prototype, {
  getTimezoneOffset(this: Date): number {
    return 0 - offsetAt(this.getTime()) / MINUTE;
  },
  toString(this: Date): string {
    const offset = offsetAt(this.getTime());
    const clock = new NativeDate(Math.abs(offset)).toISOString().slice(11, 16).replace(":", "");
    return toText.call(toWall(this)).replace(/[+-]\d{4}$/, (offset < 0 ? "-" : "+") + clock);
  },
  toDateString(this: Date): string {
    return this.toString().replace(/ \d\d:.*/, "");
  },
  toTimeString(this: Date): string {
    return this.toString().replace(/^.* (?=\d\d:)/, "");
  },
});
NativeDate.parse = (text) => parseLocal(String(text));

const LocalDate: DateConstructor = new Proxy(NativeDate, {
  apply: () => new NativeDate().toString(),
  construct(target, args, newTarget) {
    const [first] = args;
    if (args.length > 1)
      return Reflect.construct(target, [fromWall(Reflect.apply(target.UTC, target, args))], newTarget);
    return Reflect.construct(target, typeof first === "string" ? [parseLocal(first)] : args, newTarget);
  },
});
NativeDate.prototype.constructor = LocalDate;

export { LocalDate as Date };
