import type { GuestCall } from "../../guest-call.js";

const MAX_NEEDLES = 32;
const MAX_NEEDLE_LENGTH = 16;
const MAX_PLACES = 128;
/** The search can't be interrupted, so it is short, and paid for first as if each needle almost fitted everywhere. */
const MAX_TEXT_LENGTH = 64 * 1024;
const COMPARISONS_PER_FUEL = 32;
/** For making the expression. */
const FUEL_PER_NEEDLE = 2_000;

/** `call.find-all` of wit/host.wit. */
export function findAll(
  call: GuestCall,
  text: string,
  needles: string[],
  ignoreCase: boolean,
): Uint32Array | undefined {
  const isNeedle = (needle: string): boolean => needle.length <= MAX_NEEDLE_LENGTH && /^[\0-\x7f]+$/.test(needle);
  if (text.length > MAX_TEXT_LENGTH || needles.length > MAX_NEEDLES || !needles.every(isNeedle)) return undefined;
  call.charge(
    needles.length * FUEL_PER_NEEDLE + Math.ceil((text.length * needles.join("").length) / COMPARISONS_PER_FUEL),
  );

  const escaped = (character: string): string => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  const source = needles.map((needle) => needle.replace(/\W/g, escaped)).join("|");
  const pattern = new RegExp(source || "[]", ignoreCase ? "giu" : "g");
  const places: number[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (places.push(match.index) > MAX_PLACES) return undefined;
    pattern.lastIndex = match.index + 1;
  }
  return Uint32Array.from(places);
}
