import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { ParseFailure } from "./config-file.js";

/** Reads what `JSON.parse` refused: comments and trailing commas are let through, and an error gets its line. */
export function parseLenientJson(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value ?? {};
  const words = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, " $&");
  throw new ParseFailure(words.toLowerCase(), lineAt(text, first.offset));
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}
