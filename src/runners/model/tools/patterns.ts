import { RE2JS } from "re2js";
import { Glob } from "../../../../patterns/glob.js";

// A model's patterns take time that is linear in the text and in the size of the pattern.
const MAX_PATTERN_LENGTH = 500;
const MAX_PROGRAM_SIZE = 1_000;

type Matcher = (text: string) => boolean;

export function regexMatcher(pattern: string, ignoreCase: boolean): Matcher {
  const regex = RE2JS.compile(withinLength(pattern), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  if (regex.programSize() > MAX_PROGRAM_SIZE) throw new Error("The pattern is too complex. Use a simpler one.");
  return (text) => regex.test(text);
}

export function globMatcher(pattern: string): Matcher {
  const glob = new Glob(withinLength(pattern).replace(/^\.\//, ""), "wide");
  return (path) => glob.matches(path);
}

function withinLength(pattern: string): string {
  if (pattern.length > MAX_PATTERN_LENGTH) throw new Error(`A pattern has at most ${MAX_PATTERN_LENGTH} characters.`);
  return pattern;
}
