// QuickJS takes some 40 ns for each character that it searches, and the host about one. So in a call with a long text,
// `exec`, `indexOf` and `includes` first ask the host where a match could be. What is found there, QuickJS decides.
import call from "barbless:hook/call@1.1.0";
import { literalsOf } from "./regex-literals.js";
import { witString } from "./wit.js";

const LONG = 16 * 1024;
/** The host gets a text in parts, so that the copies take little of the hook's memory. */
const PART = 32 * 1024;
const NEEDLE_LENGTH = 16;
/** A search that gains nothing uses some of this up. At the end of it, QuickJS's own functions come back. */
const PATIENCE = 1024;
const COST = { shortText: 1, needlessRequest: 32 };

const { exec } = RegExp.prototype;
const { indexOf, includes } = String.prototype;
let patience: number | undefined;

/** Call this with each text that the host hands to the hook. The snapshot undoes what it does. */
export function noteText<Text extends string | null | undefined>(text: Text): Text {
  if (text && text.length >= LONG && patience === undefined) {
    patience = PATIENCE;
    swap(0, 1);
  }
  return text;
}

const QUICK = {
  exec(this: RegExp, text: string): RegExpExecArray | null {
    const isUsual = isLong(text) && Object.getPrototypeOf(this) === RegExp.prototype && !this.sticky;
    const from = isUsual && (this.global ? this.lastIndex : 0);
    const literals = isStartIn(text, from) && literalsOf(this.source, this.flags);
    if (!literals) return plainly(isUsual ? COST.needlessRequest : COST.shortText, exec, this, text);

    let sticky: RegExp | undefined;
    let match: RegExpExecArray | null = null;
    const matchesAt = (at: number): boolean => {
      sticky ??= new RegExp(this.source, `${this.flags}y`);
      sticky.lastIndex = at;
      match = exec.call(sticky, text);
      return match !== null;
    };
    const at = firstPlace(text, from, literals.needles, this.ignoreCase, literals.atStart ? matchesAt : () => true);
    if (at === undefined || (at >= 0 && !match)) return plainly(COST.needlessRequest, exec, this, text);
    if (this.global) this.lastIndex = match ? (sticky as RegExp).lastIndex : 0;
    return match;
  },

  indexOf(this: string, search: string, from?: number): number {
    return placeOf(this, search, from) ?? plainly(COST.shortText, indexOf, this, search, from);
  },

  includes(this: string, search: string, from?: number): boolean {
    const at = placeOf(this, search, from);
    return at === undefined ? plainly(COST.shortText, includes, this, search, from) : at >= 0;
  },
};

const PLACES = [
  [RegExp.prototype, "exec", [exec, QUICK.exec]],
  [String.prototype, "indexOf", [indexOf, QUICK.indexOf]],
  [String.prototype, "includes", [includes, QUICK.includes]],
] as const;

/** What the hook has replaced or frozen stays. */
function swap(from: 0 | 1, to: 0 | 1): void {
  for (const [owner, name, versions] of PLACES) {
    if (Reflect.get(owner, name) === versions[from]) Reflect.set(owner, name, versions[to]);
  }
}

function plainly<Result>(cost: number, own: (...args: never[]) => Result, self: unknown, ...args: unknown[]): Result {
  spend(cost);
  return Reflect.apply(own, self, args);
}

function spend(cost: number): void {
  patience = (patience as number) - cost;
  if (patience <= 0) swap(1, 0);
}

function isLong(text: unknown): text is string {
  return typeof text === "string" && text.length >= LONG;
}

function isStartIn(text: string, from: unknown): from is number {
  return Number.isInteger(from) && (from as number) >= 0 && (from as number) <= text.length - LONG;
}

/** What `indexOf` gives, or nothing if the host is of no help. */
function placeOf(text: unknown, search: unknown, from: unknown = 0): number | undefined {
  if (!isLong(text) || typeof search !== "string" || !isStartIn(text, from)) return undefined;
  const needle = exec.call(/^[\0-~]+/, search.slice(0, NEEDLE_LENGTH))?.[0];
  const at = needle ? firstPlace(text, from, [needle], false, (each) => text.startsWith(search, each)) : undefined;
  if (at === undefined) spend(COST.needlessRequest);
  return at;
}

/** The first place where a needle begins and that `fits`, or -1. Nothing, if there are too many to try. */
function firstPlace(
  text: string,
  from: number,
  needles: string[],
  ignoreCase: boolean,
  fits: (at: number) => boolean,
): number | undefined {
  const starts = needles.map((needle) => needle.slice(0, NEEDLE_LENGTH));
  for (let start = from; start < text.length; start += PART) {
    const places = call.findAll(witString(text.slice(start, start + PART + NEEDLE_LENGTH)), starts, ignoreCase);
    if (!places) return undefined;
    for (const place of places) {
      if (place >= PART || !fits(start + place)) continue;
      if (start + place - from < LONG) spend(COST.needlessRequest);
      return start + place;
    }
  }
  return -1;
}
