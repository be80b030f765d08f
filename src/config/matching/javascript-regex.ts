import { RE2JS } from "re2js";

const TOKEN =
  /\\(?:c[A-Za-z]|x[\dA-Fa-f]{2}|u[\dA-Fa-f]{4}|0[0-7]{0,2}|.)|\[(?:\\.|[^\\\]])*\]|\((?:\?(?:<?[=!]|<[^>]+>|[\w-]*:))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;
/** What is spelled the same in RE2. */
const COMMON = /^(?:[|.]|\\[bBdDwW!-/:-@[-^`{-~]|\[\^?[\w./ :@-]+\])$/;

/**
 * Gives a valid JavaScript regex to RE2. That can look behind but not ahead, so a pattern that looks ahead is turned
 * around, and searched for in the reversed text. Throws for what no linear search can do.
 */
export function compileJavaScriptRegex(pattern: string): (text: string) => boolean {
  const tokens = pattern.match(TOKEN) ?? [];
  const has = (form: RegExp): boolean => tokens.some((token) => form.test(token));
  const [looksAhead, looksBehind] = [has(/^\(\?[=!]/), has(/^\(\?<[=!]/)];
  if (looksAhead && looksBehind) throw new Error("it looks both ahead and behind");
  if (has(/^\\[1-9]/) || (has(/^\\k/) && has(/^\(\?<[^=!]/))) throw new Error("it has a backreference");

  const joined = (parts: string[]): string => (looksAhead ? parts.toReversed() : parts).join("");
  const open: { start: string; outer: string[] }[] = [];
  let parts: string[] = [];
  for (const token of tokens) {
    const group = token === ")" && open.pop();
    if (group) {
      group.outer.push(`${group.start}${joined(parts)})`);
      parts = group.outer;
    } else if (token[0] === "(") {
      open.push({ start: token.replace(/^\((?:\?<[^=!].*)?$/s, "(?:").replace(/^\(\?(?=[=!])/, "(?<"), outer: parts });
      parts = [];
    } else if (/^(?:[*+?]|\{\d)/.test(token)) parts.push(`(?:${parts.pop()})${token.replace(/\b0+(?=\d)/g, "")}`);
    else if (token === "^" || token === "$") parts.push((token === "^") === looksAhead ? "$" : "^");
    else if (COMMON.test(token)) parts.push(token);
    else parts.push(/^[\\[]/.test(token) ? spelledOut(token) : RE2JS.quote(token));
  }
  const regex = RE2JS.compile(joined(parts), looksAhead || looksBehind ? RE2JS.LOOKBEHINDS : 0);
  return (text) => regex.test(looksAhead ? [...text].reverse().join("") : text);
}

/** RE2 reads `\s`, `\p` or `[[:a:]]` another way, so it gets the characters that JavaScript takes this one for. */
function spelledOut(token: string): string {
  // Before anything but a letter, it is no escape.
  if (token === "\\c") return "(?:\\\\c)";
  const all = Buffer.from(Uint16Array.from({ length: 0x10000 }, (_, code) => code).buffer).toString("utf16le");
  const ranges = [...all.matchAll(new RegExp(`(?:${token})+`, "g"))].map(({ index, 0: run }) => {
    const end = index + run.length;
    return `\\x{${index.toString(16)}}-\\x{${(end === all.length ? 0x10ffff : end - 1).toString(16)}}`;
  });
  return `[${ranges.join("") || "^\\s\\S"}]`;
}
