// The values of wit/types.wit, as jco's bindings spell them.
import * as z from "zod/mini";

export interface WitVariant {
  tag: string;
  val?: unknown;
}

export type WitEvent = WitVariant;

const text = z.optional(z.string());

/** A component declares its export's type itself, so what it returns is outside input. */
export const witVerdict = z.object({
  decision: z.enum(["pass", "allow", "ask", "deny"]),
  reason: text,
  rewrite: z.optional(z.object({ tag: z.enum(["command", "input"]), val: z.string() })),
  context: text,
  message: text,
  halt: text,
});

export type WitVerdict = z.infer<typeof witVerdict>;
