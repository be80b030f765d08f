import { parse, TomlError } from "smol-toml";
import { ParseFailure } from "./config-file.js";

export function parseToml(text: string): unknown {
  try {
    // A setting that has nothing to do with hooks may hold an integer past 2^53.
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new ParseFailure(error.message.replace(/^Invalid TOML document: |\n.*/gs, ""), error.line);
  }
}
