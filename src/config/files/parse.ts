import { type ParseErrorCode, parse, printParseErrorCode, visit } from "jsonc-parser";
import { parse as readToml, TomlError } from "smol-toml";
import { ParseFailure } from "./config-file.js";

export function parseToml(text: string): unknown {
  try {
    // A setting that has nothing to do with hooks may hold an integer past 2^53.
    return readToml(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new ParseFailure(error.message.replace(/^Invalid TOML document: |\n.*/gs, ""), error.line);
  }
}

/** Comments and trailing commas are let through, and an error gets its line. */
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

/** The number of the line that holds `offset`, from 1. */
export function lineAt(text: string, offset: number): number {
  return (text.slice(0, offset).match(/\r\n?|\n/g)?.length ?? 0) + 1;
}
