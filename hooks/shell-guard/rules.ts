import type { Response } from "../shared/objections.js";

/** Each rule, with its response unless the config has another. */
export const RULES = {
  wipe: "deny",
  disk: "deny",
  permissions: "deny",
  halt: "deny",
  outside: "ask",
  "git-discard": "ask",
  "piped-script": "ask",
  infrastructure: "ask",
  interactive: "ask",
  unreadable: "ask",
} satisfies Record<string, Response>;

export type Rule = keyof typeof RULES;

/** `harm` follows the command in a sentence: "would delete the whole project". */
export type Report = (rule: Rule, harm: string) => void;
