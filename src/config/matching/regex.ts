import { runInNewContext } from "node:vm";
import { codeOf } from "../../system/errors.js";
import { re2js } from "./on-demand.js";

/** Claude Code and Gemini CLI use JavaScript's regexes. Grok and Codex use Rust's, which are nearly RE2's. */
export type Flavor = "javascript" | "rust";

/** Whether a pattern is found in a subject. A string says why that could not be told. */
export type Test = (subject: string) => boolean | string;

const MAX_NATIVE_STEPS = 100_000;
const BACKTRACKING_MS = 250;
const UNUSABLE = "It could not be compiled. Simplify it.";

/**
 * A test that can't hang. The built-in engine takes a plain pattern where its worst case is provably small. RE2, which
 * is linear, takes the rest of what it reads rightly. Any other gets the built-in engine under a deadline.
 */
export function compileRegex(pattern: string, flavor: Flavor): Test {
  const native = nativeRegex(pattern, flavor);
  const plain = isPlain(pattern);
  const steps = native && plain ? worstCase(withoutFlag(pattern)) : undefined;
  let fallback: Test | undefined;
  return (subject) => {
    if (native && steps && steps(subject.length) <= MAX_NATIVE_STEPS) return native.test(subject);
    // A stranger may write many plain patterns, so none gets a deadline's worth of this thread.
    fallback ??= linearTest(pattern, flavor) ?? (native && !plain ? timedTest(native) : () => UNUSABLE);
    return fallback(subject);
  };
}

/** Whether a pattern has only syntax that means the same to every engine, and compiles in time linear in its length. */
export function isPlain(pattern: string): boolean {
  const rest = withoutFlag(pattern)
    .replace(/\\[wd!-/:-@[-^`{-~]/g, "x")
    .replace(/\[\^?[\w./ :@-]+\]/g, "x")
    .replaceAll("(?:", "(");
  return !/[\\[\]{}]|\(\?/.test(rest);
}

/** RE2 also accepts `\p{L}`, `\A`, `\k<name>`, `[[:alpha:]]` and more, but gives them another meaning. */
function meansTheSameToRe2(javascript: string): boolean {
  const rest = javascript
    .replace(/\\[bBdDwWfnrt\W]/g, "x")
    .replace(/\[(?!\^\])[^\\[\]]+\]/g, "x")
    .replace(/\{(?!0\d)\d+(,(?!0\d)\d*)?\}/g, "*");
  return !/[\\[\]{}]|\(\?(?!:)/.test(rest);
}

/** Whether an agent would certainly reject a pattern. An unusual Rust pattern is judged only when it is first used. */
export function isInvalid(pattern: string, flavor: Flavor): boolean {
  if (flavor === "javascript" || isPlain(pattern)) return !nativeRegex(pattern, flavor);
  return /\(\?<?[=!]|\\[1-9]/.test(pattern.replace(/\\[^1-9]/g, "x"));
}

function nativeRegex(pattern: string, flavor: Flavor): RegExp | undefined {
  try {
    if (flavor === "javascript") return new RegExp(pattern);
    return isPlain(pattern) ? new RegExp(withoutFlag(pattern), pattern.startsWith("(?i)") ? "i" : "") : undefined;
  } catch {
    return undefined;
  }
}

function withoutFlag(pattern: string): string {
  return pattern.replace(/^\(\?i\)/, "");
}

/** An upper bound on the paths that backtracking tries: each start, each length of each repeat, and each choice. */
function worstCase(pattern: string): ((length: number) => number) | undefined {
  const syntax = pattern.replace(/\\./g, "x").replaceAll("(?:", "(");
  if (/\)[*+]/.test(syntax)) return undefined;
  const count = (text: string, marks: RegExp): number => text.match(marks)?.length ?? 0;
  const branches = (syntax.includes("(") ? [syntax] : syntax.split("|")).map((branch) => ({
    loops: count(branch, /[*+]/g) + (branch.startsWith("^") && !branch.includes("|") ? 0 : 1),
    choices: 2 ** count(branch, /[?|]/g),
  }));
  return (length) => branches.reduce((sum, { loops, choices }) => sum + (length + 1) ** loops * choices, 0);
}

function linearTest(pattern: string, flavor: Flavor): Test | undefined {
  if (flavor === "javascript" && !meansTheSameToRe2(pattern)) return undefined;
  const { RE2JS } = re2js();
  try {
    const regex = RE2JS.compile(pattern);
    return (subject) => regex.test(subject);
  } catch {
    return undefined;
  }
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
