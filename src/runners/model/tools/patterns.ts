import { RE2JS } from "re2js";

// A model's patterns run on RE2, whose time is linear in the text and in the size of the pattern.
const MAX_PATTERN_LENGTH = 500;
const MAX_PROGRAM_SIZE = 1_000;

export type Matcher = (text: string) => boolean;

const GLOB_TOKEN = /\*\*\/|\*\*|\[[^\]]+\]|\{[^{}]*\}|./gsu;
const WILDCARDS = new Map([
  ["**/", "(?:.*/)?"],
  ["**", ".*"],
  ["*", "[^/]*"],
  ["?", "[^/]"],
]);

export function regexMatcher(pattern: string, ignoreCase: boolean = false): Matcher {
  const regex = RE2JS.compile(withinLength(pattern), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  if (regex.programSize() > MAX_PROGRAM_SIZE) throw new Error("The pattern is too complex. Use a simpler one.");
  return (text) => regex.test(text);
}

/** Not picomatch, whose expressions backtrack, and need lookaheads that RE2 lacks. */
export function globMatcher(glob: string): Matcher {
  const regex = RE2JS.compile(translate(withinLength(glob).replace(/^\.\//, "")), RE2JS.DOTALL);
  return (path) => regex.testExact(path);
}

function translate(glob: string): string {
  return glob.replace(GLOB_TOKEN, (token) => {
    if (token.length > 1 && token.startsWith("{"))
      return `(?:${token.slice(1, -1).split(",").map(translate).join("|")})`;
    if (token.length > 1 && token.startsWith("[")) return token.replace(/^\[!/, "[^");
    return WILDCARDS.get(token) ?? RE2JS.quote(token);
  });
}

function withinLength(pattern: string): string {
  if (pattern.length > MAX_PATTERN_LENGTH) throw new Error(`A pattern has at most ${MAX_PATTERN_LENGTH} characters.`);
  return pattern;
}
