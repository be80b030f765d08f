import type { ShellWord } from "./types.js";

/** A step is about a word's work. All of them take a third of a hook's usual fuel at most. */
const MAX_STEPS = 30_000;
const CHARACTERS_PER_STEP = 64;
const MAX_DEPTH = 32;

/** Ends the reading of a script. Its message is the line's `problem`. */
export class Unreadable extends Error {}

/** Bounds the work on one line, with all the scripts inside it, so that no line can use up a hook's fuel or stack. */
export class Effort {
  #steps = 0;
  #depth = 0;

  spend(steps: number, characters: number = 0): void {
    this.#steps += steps + characters / CHARACTERS_PER_STEP;
    if (this.#steps > MAX_STEPS) throw new Unreadable("it is too long");
  }

  /** Whoever reads `-abc` with `parseFlags` does a word's work for each letter. */
  spendOnFlags(words: ShellWord[]): void {
    for (const { text } of words) if (text[0] === "-" && text[1] !== "-") this.spend(Math.min(text.length, 64));
  }

  deeper<Result>(read: () => Result): Result {
    try {
      if (++this.#depth > MAX_DEPTH) throw new Unreadable("it is nested too deeply");
      return read();
    } finally {
      this.#depth--;
    }
  }
}
