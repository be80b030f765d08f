import type * as wit from "./wit.generated.js";

/** Why the host did not do what the hook asked. A refusal's message names the grant that would allow it. */
export class HostError extends Error {
  override name = "HostError";
  readonly kind: wit.HostError["tag"];

  constructor(kind: HostError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}
