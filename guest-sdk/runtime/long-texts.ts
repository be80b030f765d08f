// QuickJS takes some 40 ns for each character that it searches, and the host about one. So in a call with a long text,
// `exec`, `indexOf` and `includes` first ask the host where a match could be. What is found there, QuickJS decides.
import call from "barbless:hook/call@1.1.0";
import { literalsOf } from "./regex-literals.js";
import { witString } from "./wit.js";

const LONG = 16 * 1024;
/** The host gets a text in parts, so that the copies take little of the hook's memory. */
const PART = 32 * 1024;
const NEEDLE_LENGTH = 16;
/** Reading an expression must cost far less than searching with it. */
const TEXT_PER_SOURCE_CHARACTER = 512;
/** Each search that may have gained nothing uses some of this up. At the end of it, QuickJS's own functions come back. */
const PATIENCE = 1024;
const COST = { shortText: 1, sourceCharacter: 3, part: 128 };

// Taken before the hook can replace them.
const OwnRegExp = RegExp;
const { exec, [Symbol.replace]: replace } = RegExp.prototype;
const { indexOf, includes, startsWith } = String.prototype;
const getterOf = (name: string) => Object.getOwnPropertyDescriptor(RegExp.prototype, name)?.get as () => never;
const [getSource, isGlobal, isSticky, hasSets, ignoresCase] = [
  getterOf("source"),
  getterOf("global"),
  getterOf("sticky"),
  getterOf("unicodeSets"),
  getterOf("ignoreCase"),
];
const KEPT_FLAGS = Object.entries({ d: "hasIndices", i: "ignoreCase", m: "multiline", s: "dotAll", u: "unicode" }).map(
  ([flag, name]) => [flag, getterOf(name)] as const,
);

let patience: number | undefined;

/** Call this with each text that the host hands to the hook. The snapshot undoes what it does. */
export function noteText<Text extends string | null | undefined>(text: Text): Text {
  if (text && text.length >= LONG && patience === undefined) {
    patience = PATIENCE;
    for (const [owner, name, own, quick] of PLACES) swap(owner, name, own, quick);
  }
  return text;
}

const QUICK = {
  exec(this: RegExp, text: string): RegExpExecArray | null {
    if (isLong(text, 0) && !isSticky.call(this) && !hasSets.call(this) && typeof this.lastIndex === "number") {
      const from = isGlobal.call(this) ? this.lastIndex : 0;
      const match = isLong(text, from) ? matchFrom(this, text, from) : undefined;
      if (match !== undefined) {
        if (isGlobal.call(this)) this.lastIndex = match ? match.index + match[0].length : 0;
        return match;
      }
    }
    spend(COST.shortText);
    return exec.call(this, text);
  },

  indexOf(this: string, search: string, from: number = 0): number {
    return indexOf.call(this, search, startFor(this, search, from));
  },

  includes(this: string, search: string, from: number = 0): boolean {
    return includes.call(this, search, startFor(this, search, from));
  },

  /** QuickJS deletes matches without keeping them all in memory, but only while `exec` is its own. */
  [Symbol.replace](this: RegExp, text: string, replacement: never): string {
    const deletes = replacement === "" && swap(OwnRegExp.prototype, "exec", QUICK.exec, exec);
    try {
      return replace.call(this, text, replacement);
    } finally {
      if (deletes && (patience as number) > 0) swap(OwnRegExp.prototype, "exec", exec, QUICK.exec);
      spend(COST.shortText);
    }
  },
};

const PLACES = [
  [RegExp.prototype, "exec", exec, QUICK.exec],
  [RegExp.prototype, Symbol.replace, replace, QUICK[Symbol.replace]],
  [String.prototype, "indexOf", indexOf, QUICK.indexOf],
  [String.prototype, "includes", includes, QUICK.includes],
] as const;

/** What the hook has replaced or frozen stays. */
function swap(owner: object, name: PropertyKey, from: unknown, to: unknown): boolean {
  return Reflect.get(owner, name) === from && Reflect.set(owner, name, to);
}

function spend(cost: number): void {
  const wasPatient = (patience as number) > 0;
  patience = (patience as number) - cost;
  if (wasPatient && patience <= 0) for (const [owner, name, own, quick] of PLACES) swap(owner, name, quick, own);
}

/** Whether there is enough to search to ask the host. */
function isLong(text: unknown, from: number): boolean {
  if (typeof text !== "string" || text.length < LONG) return false;
  return (patience as number) > 0 && Number.isInteger(from) && from >= 0 && text.length - from >= LONG;
}

/** What `exec` gives, or nothing if the host is of no help. */
function matchFrom(pattern: RegExp, text: string, from: number): RegExpExecArray | null | undefined {
  const source: string = getSource.call(pattern);
  if (source.length * TEXT_PER_SOURCE_CHARACTER > text.length - from) return undefined;
  const literals = literalsOf(source);
  if (!literals) {
    spend(source.length * COST.sourceCharacter);
    return undefined;
  }

  const copies: { y?: RegExp; g?: RegExp } = {};
  let match: RegExpExecArray | null = null;
  const matches = (at: number, how: "y" | "g" = "y"): boolean => {
    copies[how] ??= new OwnRegExp(
      source,
      how + KEPT_FLAGS.map(([flag, has]) => (has.call(pattern) ? flag : "")).join(""),
    );
    copies[how].lastIndex = at;
    match = exec.call(copies[how], text);
    return match !== null;
  };
  const at = skipAhead(
    text,
    from,
    literals.needles,
    ignoresCase.call(pattern),
    literals.atStart ? matches : () => true,
  );
  if (at === text.length) return null;
  spend(source.length * COST.sourceCharacter);
  if (!literals.atStart) {
    // A match may begin anywhere before its needle, so every part was sent in vain.
    spend(COST.part * Math.floor((at - from) / PART));
    return undefined;
  }
  if (!match) matches(at, "g");
  return match;
}

/** A place from which `indexOf` finds the same as from `from`. */
function startFor(text: string, search: string, from: number): number {
  if (isLong(text, from) && typeof search === "string" && search) {
    return skipAhead(text, from, [search], false, (at) => startsWith.call(text, search, at));
  }
  spend(COST.shortText);
  return from;
}

/**
 * Goes on as far as no needle begins that `fits`: to the first that does, to a part that the host won't search, or to
 * the text's end.
 */
function skipAhead(
  text: string,
  from: number,
  needles: string[],
  ignoreCase: boolean,
  fits: (at: number) => boolean,
): number {
  const starts = needles.map((needle) => witString(needle.slice(0, NEEDLE_LENGTH)));
  for (let start = from; start < text.length; start += PART) {
    const part = text.slice(start, start + PART + NEEDLE_LENGTH - 1);
    const places = call.findAll(witString(part), starts, ignoreCase);
    const place = places ? places.find((each) => each < PART && fits(start + each)) : 0;
    if (place === undefined) continue;
    spend(COST.part);
    return start + place;
  }
  return text.length;
}
