// Each reader errs towards finding a key that the agent would not.
import { parseLenientJson, parseToml } from "../../config/files/parse.js";
import { MAX_FRONTMATTER_BYTES } from "../../config/limits.js";
import { attempt } from "../../system/errors.js";
import { isObject, type JsonObject, parseObject } from "../../system/json.js";

/** `undefined` for a text that is not in the format. */
export function parseSettings(text: string, format: "json" | "toml" | "dotenv"): JsonObject | undefined {
  if (format === "dotenv") return variablesIn(text);
  const data = attempt(() => (format === "toml" ? parseToml(text) : (parseObject(text) ?? withComments(text))));
  // The lenient parser makes this key a prototype, where it would go unseen.
  return isObject(data) && !text.includes("__proto__") ? data : undefined;
}

/** Parsers differ on whether such a line break ends a comment, so one could see a key that another takes for a comment. */
function withComments(text: string): unknown {
  return /\r(?!\n)|[\u2028\u2029]/.test(text) ? undefined : parseLenientJson(text);
}

/** A value is all up to the next line that looks like a variable, but for comments at its end. */
function variablesIn(text: string): JsonObject {
  const [, ...found] = text.split(/^[^\S\r\n\u2028\u2029]*(?:export[^\S\r\n]+)?([\w.-]+)\s*[=:]/m);
  const values = new Map<string, string>();
  for (let index = 0; index < found.length; index += 2) {
    const [name, rest] = found.slice(index, index + 2) as [string, string];
    const lines = rest.split(/\r\n?|\n/);
    const value = lines.slice(0, lines.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1).join("\n");
    values.set(name, values.has(name) ? `${values.get(name)}\n${value}` : value);
  }
  return Object.fromEntries(values);
}

/** A Markdown file's frontmatter, and the text below. What is no plain key goes under the key `?`. */
export async function parseDocument(whole: string): Promise<{ data: JsonObject; text: string }> {
  const opening = /^\s*---[^\S\r\n]*(?=[\r\n])/.exec(whole)?.[0];
  if (opening === undefined) return { data: {}, text: whole };
  const rest = whole.slice(opening.length);
  const closing = /^---[^\S\r\n]*(\r\n?|\n|$)/m.exec(rest);
  const head = rest.slice(0, closing?.index).replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n");
  if (!closing || head.length > MAX_FRONTMATTER_BYTES) return { data: { "?": head }, text: whole };

  const data = new Map<string, unknown>();
  for (const entry of head.split(/^(?=[^\s#\]}-])/m)) {
    const [, , key, value = ""] = /^(["']?)([\w-]+)\1[ \t]*:(.*)/s.exec(entry) ?? [];
    if (key !== undefined) data.set(key, await parseValue(value.trimEnd()));
    else if (/^[ \t]*[^\s#]/m.test(entry)) data.set("?", `${data.get("?") ?? ""}${entry}`);
  }
  return { data: Object.fromEntries(data), text: rest.slice(closing.index + closing[0].length) };
}

/** Agents take prose that is not YAML, such as `Use when: asked`. The usual forms are read without the slow library. */
async function parseValue(yaml: string): Promise<unknown> {
  const [first = "", ...more] = yaml.split("\n").map((line) => line.trim());
  if (more.length === 0 && !/^(\[.*\]|\{.*\}|'.*')$| #/.test(first)) return attempt(() => JSON.parse(first)) ?? first;
  if (/^[|>][-+]?$/.test(first)) return more.join(first[0] === "|" ? "\n" : " ");
  const { parseYaml } = await import("../../config/files/parse-yaml.js");
  return attempt(() => JSON.parse(JSON.stringify(parseYaml(`key:${yaml}`))).key) ?? yaml.trim();
}
