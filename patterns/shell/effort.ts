import type { ShellWord } from "./types.js";

/** A step is about a word's work. All of them take a third of a hook's usual fuel at most. */
const MAX_STEPS = 30_000;
const CHARACTERS_PER_STEP = 64;
const MAX_DEPTH = 32;
/** A throw from deep inside costs a hook as much as two thousand steps. */
const MAX_FAILURES = 8;

/** Ends the reading of a script. Its message is the line's `problem`. */
export class Unreadable extends Error {}

/** The text may be sound, but it is too long or too deep to be read whole. */
export class OverLimit extends Unreadable {}

/** Bounds the work on one line, with all the scripts inside it, so that no line can use up a hook's fuel or stack. */
export class Effort {
  #steps: number;
  #depth: number;
  #failures = 0;

  constructor(steps: number = MAX_STEPS, depth: number = MAX_DEPTH) {
    this.#steps = steps;
    this.#depth = depth;
  }

  /** For one of many texts that nobody trusts yet. Only one that multiplies itself, as braces do, needs more. */
  static inProportionTo(text: string): Effort {
    return new Effort(100 + 8 * text.length);
  }

  spend(steps: number, characters: number = 0): void {
    this.#steps -= steps + characters / CHARACTERS_PER_STEP;
    if (this.#steps < 0) throw new OverLimit("it is too long");
  }

  noteFailure(): void {
    this.#failures++;
  }

  get hasFailedTooOften(): boolean {
    return this.#failures >= MAX_FAILURES;
  }

  /** Whoever reads `-abc` with `parseFlags` does a word's work for each letter. */
  spendOnFlags(words: ShellWord[]): void {
    for (const { text } of words) if (text[0] === "-" && text[1] !== "-") this.spend(Math.min(text.length, 64));
  }

  deeper<Result>(read: () => Result): Result {
    try {
      if (--this.#depth < 0) throw new OverLimit("it is nested too deeply");
      return read();
    } finally {
      this.#depth++;
    }
  }
}
