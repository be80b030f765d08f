/** Closes a thing once the work under way in it has ended. */
export class Lifetime {
  readonly #cleanups: (() => void | Promise<void>)[] = [];
  #busy = 0;
  #idle?: () => void;
  #closing?: Promise<void>;

  /** Counts one piece of work, unless closing has begun. */
  enter(): boolean {
    if (this.#closing) return false;
    this.#busy++;
    return true;
  }

  get isBusy(): boolean {
    return this.#busy > 0;
  }

  leave(): void {
    if (--this.#busy === 0) this.#idle?.();
  }

  onClose(cleanup: () => void | Promise<void>): void {
    this.#cleanups.push(cleanup);
  }

  close(): Promise<void> {
    this.#closing ??= this.#drainAndClean();
    return this.#closing;
  }

  async #drainAndClean(): Promise<void> {
    if (this.#busy > 0) await new Promise<void>((resolve) => (this.#idle = resolve));
    await Promise.all(this.#cleanups.map((cleanup) => cleanup()));
  }
}
