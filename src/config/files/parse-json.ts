import { type ParseErrorCode, parse, printParseErrorCode, visit } from "jsonc-parser";
import { ParseFailure } from "./config-file.js";
import { lineAt } from "./lines.js";

/** Reads what `JSON.parse` refused: comments and trailing commas are let through, and an error gets its line. */
export function parseLenientJson(text: string): unknown {
  // The parser would go on past a fault, and a file may be all faults.
  const onError = (code: ParseErrorCode, offset: number): never => {
    const words = printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, " $&");
    throw new ParseFailure(words.toLowerCase(), lineAt(text, offset));
  };
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  visit(text, { onError }, options);
  return parse(text, [], options) ?? {};
}
