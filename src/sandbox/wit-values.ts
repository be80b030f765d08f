// The values of wit/types.wit, as jco's bindings spell them.

export interface WitVariant {
  tag: string;
  val?: unknown;
}

export type WitEvent = WitVariant;

export interface WitVerdict {
  decision: "pass" | "allow" | "ask" | "deny";
  reason?: string;
  rewrite?: { tag: "command" | "input"; val: string };
  context?: string;
  message?: string;
  halt?: string;
}

/** A component with another type is refused before it runs. This is the second line, without the cost of a schema. */
export function isWitVerdict(value: unknown): value is WitVerdict {
  const { decision, reason, rewrite, context, message, halt } = Object(value);
  return (
    ["pass", "allow", "ask", "deny"].includes(decision) &&
    [reason, context, message, halt].every((text) => text === undefined || typeof text === "string") &&
    (rewrite === undefined || (["command", "input"].includes(rewrite.tag) && typeof rewrite.val === "string"))
  );
}
