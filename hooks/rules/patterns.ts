import { fitsWildcard } from "../../patterns/wildcard.js";

/** The last pattern that fits decides, and one that starts with `!` makes an exception. */
export function anyFits(patterns: string[], fits: (pattern: string, isException: boolean) => boolean): boolean {
  const last = patterns.findLast((each) => (each[0] === "!" ? fits(each.slice(1), true) : fits(each, false)));
  return last !== undefined && last[0] !== "!";
}

const REGEX = /^\/(.+)\/([imsu]*)$/s;

export function isTextPattern(pattern: string): boolean {
  try {
    return !REGEX.test(pattern) || Boolean(regexOf(pattern));
  } catch {
    return false;
  }
}

/** Plain text is found in any case. */
function regexOf(pattern: string): RegExp {
  const [, source, flags] = REGEX.exec(pattern) ?? [];
  return source ? new RegExp(source, `${flags}g`) : new RegExp(pattern.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "gi");
}

/** Whether a text has a match that the text before it lacked. What was there must not stop an edit beside it. */
export function addsText(patterns: string[], text: string, before: string = ""): boolean {
  return patterns.some((pattern) => {
    const regex = regexOf(pattern);
    if (text.search(regex) < 0) return false;
    const old = new Map<string, number>();
    for (const [found] of before.matchAll(regex)) old.set(found, (old.get(found) ?? 0) + 1);
    for (const [found] of text.matchAll(regex)) {
      const left = old.get(found);
      if (!left) return true;
      old.set(found, left - 1);
    }
    return false;
  });
}

export function isMcpPattern(pattern: string): boolean {
  return /^!?[\w.*-]+(?:\/[\w.*-]+)?$/.test(pattern);
}

/** `server`, `server/tool` or `mcp__server__tool`. Agents differ in the signs that they leave in a name. */
export function fitsMcp(pattern: string, server: string, tool: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d*]/g, "_");
  const [ofServer = "", ofTool = "*"] = pattern
    .replace(/^mcp__(.+?)(?:__|$)/, "$1/")
    .split("/")
    .filter(Boolean);
  return fitsWildcard(plain(ofServer), plain(server)) && fitsWildcard(plain(ofTool), plain(tool));
}
