// The values of wit/types.wit, as jco's bindings spell them.

export interface WitVariant {
  tag: string;
  val?: unknown;
}

export type WitEvent = WitVariant;

/** No answer has another shape, since a component whose handler has another type is refused. */
export interface WitVerdict {
  decision: "pass" | "allow" | "ask" | "deny";
  reason?: string;
  rewrite?: { tag: "command" | "input"; val: string };
  context?: string;
  message?: string;
  halt?: string;
}
