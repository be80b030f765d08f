import { runInNewContext } from "node:vm";
import { RE2JS } from "re2js";
import { attempt, codeOf } from "../../system/errors.js";

/** The syntax of an agent's regexes. Rust's is nearly RE2's own. */
export type Flavor = "javascript" | "rust";

/** Whether a pattern is found in a subject. A string says why that could not be told. */
export type Test = (subject: string) => boolean | string;

const BACKTRACKING_MS = 250;

/**
 * A test that can't hang. It runs on RE2, whose time is linear. Only JavaScript that RE2 can't express, such as
 * lookaround, gets the built-in engine under a deadline.
 */
export function compileRegex(pattern: string, flavor: Flavor): Test {
  const linear = (flavor === "rust" || meansTheSameToRe2(pattern)) && attempt(() => RE2JS.compile(pattern));
  if (linear) return (subject) => linear.test(subject);
  // A stranger may write many plain patterns, so none gets a deadline's worth of this thread.
  const native = flavor === "javascript" && !isPlain(pattern) && attempt(() => new RegExp(pattern));
  return native ? timedTest(native) : () => "It could not be compiled. Simplify it.";
}

/** RE2 also accepts `\p{L}`, `\A`, `\k<name>`, `[[:alpha:]]` and more, but gives them another meaning. */
function meansTheSameToRe2(javascript: string): boolean {
  const rest = javascript
    .replace(/\\[bBdDwWfnrt\W]/g, "x")
    .replace(/\[(?!\^\])[^\\[\]]+\]/g, "x")
    .replace(/\{(?!0\d)\d+(,(?!0\d)\d*)?\}/g, "*");
  return !/[\\[\]{}]|\(\?(?!:)/.test(rest);
}

function timedTest(regex: RegExp): Test {
  return (subject) => {
    try {
      return runInNewContext("regex.test(subject)", { regex, subject }, { timeout: BACKTRACKING_MS });
    } catch (error) {
      return codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT"
        ? `It did not finish in ${BACKTRACKING_MS} ms. Write it without lookaround, backreferences and rare escapes.`
        : "It is too large to compile. Shorten it.";
    }
  };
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
