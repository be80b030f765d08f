// Every matcher runs on RE2, whose time is linear in the name and in the size of the pattern.
import { RE2JS } from "re2js";
import { attempt, messageOf } from "../../system/errors.js";
import { plainLine } from "../../system/plain-text.js";
import { compileJavaScriptRegex } from "./javascript-regex.js";

/** The syntax of an agent's regexes. Rust's is nearly RE2's own. */
export type Flavor = "javascript" | "rust";

/** Whether a pattern is found in a subject. A string says why that could not be told. */
export type Test = (subject: string) => boolean | string;

export function compileRegex(pattern: string, flavor: Flavor): Test {
  if (/^[\w|-]*$/.test(pattern)) {
    const names = pattern.split("|");
    return (subject) => names.some((name) => subject.includes(name));
  }
  try {
    if (flavor === "javascript") return compileJavaScriptRegex(pattern);
    const regex = RE2JS.compile(pattern);
    return (subject) => regex.test(subject);
  } catch (error) {
    return () => `It could not be compiled: ${plainLine(messageOf(error), 100)}. Simplify it.`;
  }
}

/** Whether a pattern has only syntax that means the same in each flavor, and compiles in time linear in its length. */
export function isPlain(pattern: string): boolean {
  const rest = withoutFlag(pattern)
    .replace(/\\[wd!-/:-@[-^`{-~]/g, "x")
    .replace(/\[\^?[\w./ :@-]+\]/g, "x")
    .replaceAll("(?:", "(");
  return !/[\\[\]{}]|\(\?/.test(rest);
}

/** Whether an agent would certainly reject a pattern. An unusual Rust pattern is judged only when it is first used. */
export function isInvalid(pattern: string, flavor: Flavor): boolean {
  if (flavor === "javascript") return !attempt(() => new RegExp(pattern));
  if (isPlain(pattern)) return isInvalid(withoutFlag(pattern), "javascript");
  return /\(\?<?[=!]|\\[1-9]/.test(pattern.replace(/\\[^1-9]/g, "x"));
}

function withoutFlag(pattern: string): string {
  return pattern.replace(/^\(\?i\)/, "");
}
