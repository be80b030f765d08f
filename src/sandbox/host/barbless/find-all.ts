import type { GuestCall } from "../../guest-call.js";

const MAX_NEEDLES = 32;
const NEEDLE = /^[\0-\x7f]{1,16}$/;
const MAX_PLACES = 128;
/** The search can't be interrupted, so it is short, and paid for first. */
const MAX_TEXT_LENGTH = 64 * 1024;
/** Past this, folding case is slow, and a guest spends more on encoding its text than on searching it. */
const MAX_BYTES_PER_UNIT = 1.25;
const UNITS_PER_FUEL = 4;
/** Folding case costs as much as looking for so many needles. */
const FOLDING = 2;
const FUEL_PER_NEEDLE = 500;

/** `call.find-all` of wit/host.wit. It compiles nothing, so nothing of a guest's stays in V8's caches. */
export function findAll(
  call: GuestCall,
  text: string,
  needles: string[],
  ignoreCase: boolean,
): Uint32Array | undefined {
  if (needles.length > MAX_NEEDLES || !needles.every((needle) => NEEDLE.test(needle))) return undefined;
  if (text.length > MAX_TEXT_LENGTH || Buffer.byteLength(text) > text.length * MAX_BYTES_PER_UNIT) return undefined;
  const passes = needles.length + (ignoreCase ? FOLDING : 0);
  call.charge(needles.length * FUEL_PER_NEEDLE + Math.ceil((text.length * passes) / UNITS_PER_FUEL));

  const searched = ignoreCase ? folded(text) : text;
  const places = new Set<number>();
  for (const needle of ignoreCase ? needles.map(folded) : needles) {
    for (let at = searched.indexOf(needle); at >= 0; at = searched.indexOf(needle, at + 1)) {
      if (places.add(at).size > MAX_PLACES) return undefined;
    }
  }
  return Uint32Array.from(places).sort();
}

/** Lower case differs from folding, as far as ASCII shows, in the long s, and in the dotted I, which would grow longer. */
function folded(text: string): string {
  return text.replaceAll("\u017f", "s").replaceAll("\u0130", "\x80").toLowerCase();
}
