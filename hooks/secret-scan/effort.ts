/** The most that each step takes, in units of fuel. */
const COSTS = { character: 30, sign: 400, start: 3_000, candidate: 10_000, token: 5_000, name: 40_000, value: 60_000 };
/** Two thirds of a hook's default fuel. The rest is for the pass itself. */
const BASE = 200_000_000;
const FOR_EACH_CHARACTER = 200;

export class TooDense extends Error {}

/** The scan's work on one event. It runs out before the fuel does, which would let the event through. */
export class Effort {
  #left = BASE;

  allowFor(text: string): void {
    this.#left += text.length * FOR_EACH_CHARACTER;
  }

  spend(step: keyof typeof COSTS, times: number = 1): void {
    this.#left -= COSTS[step] * times;
    if (this.#left < 0) throw new TooDense();
  }
}
