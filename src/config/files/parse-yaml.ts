import { type Document, parseDocument } from "yaml";
import { ParseFailure } from "./config-file.js";

export function parseYaml(text: string): unknown {
  const document = yamlDocument(text);
  const [error] = document.errors;
  if (error) throw new ParseFailure(error.code.toLowerCase().replaceAll("_", " "), error.linePos?.[0].line);
  try {
    return document.toJS();
  } catch {
    throw new ParseFailure("an alias is unknown, or aliases expand too far");
  }
}

/** Agents accept prose that is not YAML, such as `description: Use when: asked`. Only `name` and `hooks` must parse. */
export function yamlDocument(text: string): Document.Parsed {
  const options = { merge: true, uniqueKeys: false, logLevel: "error" } as const;
  const whole = parseDocument(text, options);
  if (whole.errors.length === 0) return whole;

  let wanted = false;
  const lines = text.split("\n").map((line) => {
    if (/^[^\s#-]/.test(line)) wanted = /^["']?(name|hooks)["']?\s*:/.test(line);
    return wanted ? line : "";
  });
  const part = parseDocument(lines.join("\n"), options);
  return part.contents ? part : whole;
}
