import { type Document, Lexer, parseDocument } from "yaml";
import { ParseFailure } from "./config-file.js";
import { lineAt } from "./parse.js";

export function parseYaml(text: string): unknown {
  const document = yamlDocument(text);
  const [error] = document.errors;
  if (error) throw new ParseFailure(error.code.toLowerCase().replaceAll("_", " "), lineAt(text, error.pos[0]));
  try {
    return document.toJS();
  } catch {
    throw new ParseFailure("an alias is unknown, or aliases expand too far");
  }
}

export function yamlDocument(text: string): Document.Parsed {
  return parseDocument(text, { merge: true, prettyErrors: false, logLevel: "error" });
}

/** Parsing takes time by the token, not by the byte. A long text counts as several. */
export function countTokens(text: string): number {
  let tokens = text.length / 64;
  for (const _ of new Lexer().lex(text)) tokens++;
  return tokens;
}
