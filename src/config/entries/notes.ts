import { isKnownEvent } from "../events.js";
import type { Problem } from "../hook.js";
import { MAX_PROBLEMS } from "../limits.js";

/** Where the reading of one config says what it finds. */
export class Notes {
  /** The events on which hooks of the file may be hidden. */
  readonly lapsed = new Set<string>();

  constructor(
    readonly file: string | undefined,
    readonly problems: Problem[],
    readonly mends: Problem[],
  ) {}

  /** A mistake that the user hears of at dispatch, once in a session. */
  report(place: string | undefined, message: string): void {
    this.#add(this.problems, place, message);
  }

  /** As `report`, for the reason why the rest is not read. It is never crowded out. */
  refuse(place: string, message: string): void {
    this.problems.unshift({ file: this.file, place, message });
  }

  /** A slip whose meaning is plain. It is read as it was meant, and only `barbless check` mentions it. */
  mend(place: string, message: string): void {
    this.#add(this.mends, place, message);
  }

  /** A mistake that hides hooks. It is reported, and each call of these events gets a reminder. */
  lapse(place: string | undefined, message: string, events: readonly string[]): void {
    this.report(place, message);
    for (const event of events) if (isKnownEvent(event)) this.lapsed.add(event);
  }

  #add(list: Problem[], place: string | undefined, message: string): void {
    const isSame = (each: Problem): boolean =>
      each.file === this.file && each.place === place && each.message === message;
    if (list.length <= MAX_PROBLEMS && !list.some(isSame)) list.push({ file: this.file, place, message });
  }
}
