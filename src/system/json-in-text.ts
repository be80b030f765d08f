import { isObject, type JsonObject, parseObject } from "./json.js";

const OPENING = /\{\s*"/g;
/** A brace, a string, or a run of the other characters that JSON has outside strings. */
const TOKEN = /[{}]|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[\s\d,:[\].+\-Eaeflnrstu]+/y;
/** A span that is no JSON costs an exception. */
const MAX_PARSED = 200;

/** The last JSON objects that stand among other text and fit `telling`, but not those within another. */
export function objectsInText(text: string, telling: RegExp, { endingLine = false } = {}): JsonObject[] {
  const spans: [start: number, end: number][] = [];
  OPENING.lastIndex = 0;
  for (let found = OPENING.exec(text); found; found = OPENING.exec(text)) {
    OPENING.lastIndex = scan(text, found.index, spans);
  }
  return spans
    .filter(([, end]) => !endingLine || /^[ \t\r]*(\n|$)/.test(text.slice(end, end + 80)))
    .map(([start, end]) => text.slice(start, end))
    .filter((span) => telling.test(span))
    .slice(-MAX_PARSED)
    .map(parseObject)
    .filter(isObject);
}

/** Follows the braces from `start` for as long as the text may be JSON, and returns where to search on. */
function scan(text: string, start: number, spans: [number, number][]): number {
  const open: number[] = [];
  let resume = start + 1;
  TOKEN.lastIndex = start;
  for (let at = start; TOKEN.test(text); at = TOKEN.lastIndex) {
    // What looked like the last string may end at the first quote of an object.
    if (text[at] === '"') resume = at + 1;
    else if (text[at] === "{") open.push(at);
    else if (text[at] === "}") {
      const from = open.pop() as number;
      while ((spans.at(-1)?.[0] ?? -1) > from) spans.pop();
      spans.push([from, at + 1]);
      resume = at + 1;
      if (open.length === 0) break;
    }
  }
  return resume;
}
