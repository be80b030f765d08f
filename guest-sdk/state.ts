import { stateGet, stateKeys, stateSet, stateSwap } from "./host.js";

/** The hook's private store of JSON values, which lasts between calls. It needs no grant. */
export const state = {
  get<Value = unknown>(key: string): Value | undefined {
    return parse(stateGet(key));
  },

  /** `undefined` removes the key. */
  set(key: string, value: unknown): void {
    stateSet(key, JSON.stringify(value));
  },

  delete(key: string): void {
    stateSet(key, undefined);
  },

  keys(): string[] {
    return stateKeys();
  },

  /** Changes a value and returns it, losing no change that another call makes meanwhile. `change` may run again. */
  update<Value>(key: string, change: (value: Value | undefined) => Value): Value {
    for (;;) {
      const stored = stateGet(key);
      const value = change(parse(stored));
      if (stateSwap(key, stored, JSON.stringify(value))) return value;
    }
  },
};

function parse<Value>(json: string | undefined): Value | undefined {
  return json === undefined ? undefined : JSON.parse(json);
}
