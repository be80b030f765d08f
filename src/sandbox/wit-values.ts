import type { Decision, Rewrite, Verdict as WitVerdict } from "../../guest-sdk/wit.generated.js";

export type { Event as WitEvent, Verdict as WitVerdict } from "../../guest-sdk/wit.generated.js";

/** The compiler checks that the object has every member of the union. */
const all = <Name extends string>(names: Record<Name, true>) => Object.keys(names) as Name[];

const DECISIONS = all<Decision>({ pass: true, allow: true, ask: true, deny: true });
const REWRITES = all<Rewrite["tag"]>({ command: true, input: true });

type TextField = Exclude<keyof WitVerdict, "decision" | "rewrite">;
export const VERDICT_TEXTS: readonly TextField[] = all<TextField>({
  reason: true,
  context: true,
  message: true,
  halt: true,
});

/** A component with another type is refused before it runs. This is the second line, without the cost of a schema. */
export function isWitVerdict(value: unknown): value is WitVerdict {
  const fields = Object(value);
  const { decision, rewrite } = fields;
  return (
    DECISIONS.includes(decision) &&
    VERDICT_TEXTS.every((name) => fields[name] === undefined || typeof fields[name] === "string") &&
    (rewrite === undefined || (REWRITES.includes(rewrite.tag) && typeof rewrite.val === "string"))
  );
}

/** The characters of all the text in a WIT value. */
export function textLength(value: unknown): number {
  if (typeof value === "string") return value.length;
  let length = 0;
  if (typeof value === "object") for (const key in value) length += textLength(value[key as keyof typeof value]);
  return length;
}
