/** Whether a value has more than `max` levels of objects and lists. One that holds itself has. */
export function isDeeperThan(value: unknown, max: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (max === 0) return true;
  if (Array.isArray(value)) return value.some((each) => isDeeperThan(each, max - 1));
  for (const key in value) if (isDeeperThan(value[key as keyof typeof value], max - 1)) return true;
  return false;
}

/** A copy with `null` for each object or list below the level `max`, and for each that holds itself. */
export function prunedValue(value: unknown, max: number, around: readonly object[] = []): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (around.length === max || around.includes(value)) return null;
  const path = [...around, value];
  const pruned = (each: unknown): unknown => prunedValue(each, max, path);
  if (Array.isArray(value)) return value.map(pruned);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, pruned(each)]));
}

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

/** The same for JSON text, which would take seconds and a gigabyte to parse. Nothing, if it is not too deep. */
export function prunedText(text: string, max: number): string | undefined {
  if (count(text, "{", max) + count(text, "[", max) <= max) return undefined;
  let kept: string | undefined;
  let from = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (depth++ === max) kept = `${kept ?? ""}${text.slice(from, at)}null`;
    } else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && --depth === max) from = at + 1;
  }
  return kept !== undefined && depth <= max ? kept + text.slice(from) : kept;
}

/** Stops past `max`. Most events have too few brackets to need a closer look. */
function count(text: string, bracket: string, max: number): number {
  let found = 0;
  for (let at = text.indexOf(bracket); at >= 0 && found <= max; at = text.indexOf(bracket, at + 1)) found++;
  return found;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}
