const STEPS = 4000;
const CHARACTERS_PER_STEP = 32;
const MATCHING_PER_STEP = 16;

class TooMuch extends Error {}

/** A guard's own work on one event. It runs out well before the fuel does, which would let the event through. */
export class Allowance {
  #left = STEPS;

  /** One step, and more for a long text. */
  spend(characters: number = 0): void {
    this.#take(1 + characters / CHARACTERS_PER_STEP);
  }

  /** For the places in a path that a pattern was tried at. */
  spendOnMatching(places: number): void {
    this.#take(places / MATCHING_PER_STEP);
  }

  /** Whether the work was finished. */
  covers(work: () => void): boolean {
    try {
      work();
      return true;
    } catch (error) {
      if (error instanceof TooMuch) return false;
      throw error;
    }
  }

  #take(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw new TooMuch();
  }
}
