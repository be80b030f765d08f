/** Shares a value by its key for as long as anything else holds it. */
export class WeakCache<Value extends object> {
  readonly #values = new Map<string, WeakRef<Value>>();
  readonly #collected = new FinalizationRegistry<string>((key) => {
    if (!this.#values.get(key)?.deref()) this.#values.delete(key);
  });

  obtain<Made extends Value | undefined>(key: string, make: () => Made): Value | Made {
    const known = this.#values.get(key)?.deref();
    if (known) return known;
    const made = make();
    if (made) {
      this.#values.set(key, new WeakRef(made));
      this.#collected.register(made, key);
    }
    return made;
  }
}
