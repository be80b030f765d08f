/** The WIT's `host-error`. jco hands `payload` to the guest as the function's error. */
export class HostError extends Error {
  readonly payload: { tag: "refused" | "limit" | "failed"; val: string };

  constructor(tag: "refused" | "limit" | "failed", sentence: string) {
    super(sentence);
    this.payload = { tag, val: sentence };
  }
}
