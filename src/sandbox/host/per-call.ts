import type { GuestCall } from "../guest-call.js";

/** State that a call makes when it first needs it, and that ends with the call. */
export function perCall<State extends object>(make: (call: GuestCall) => State): (call: GuestCall) => State {
  const states = new WeakMap<GuestCall, State>();
  return (call) => {
    const state = states.get(call) ?? make(call);
    states.set(call, state);
    return state;
  };
}
