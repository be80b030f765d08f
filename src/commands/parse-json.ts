import * as z from "zod/mini";
import { toDotPath } from "zod/v4/core";
import en from "zod/v4/locales/en.js";
import { ParseFailure } from "../config/files/config-file.js";
import { parseLenientJson } from "../config/files/parse.js";
import { InputError } from "../system/errors.js";
import { plainLine } from "../system/plain-text.js";

/** JSON as people write it, with comments and trailing commas. No text is `{}`. `file` names it in an error. */
export function parseJson(text: string, file: string): unknown {
  try {
    return parseLenientJson(text);
  } catch (error) {
    if (!(error instanceof ParseFailure)) throw new InputError(`${file} is nested too deeply. Flatten it.`);
    throw new InputError(`${file}, line ${error.line}: this is not JSON (${error.message}). Correct it.`);
  }
}

/** As `parseJson`, and then as `schema` reads it. */
export function parseChecked<S extends z.ZodMiniType>(schema: S, text: string, file: string): z.output<S> {
  return checked(schema, parseJson(text, file), (fault) => new InputError(`${file}, ${fault}.`));
}

/** The value as `schema` reads it, or the error that `refuse` makes of the first fault. */
export function checked<S extends z.ZodMiniType>(
  schema: S,
  value: unknown,
  refuse: (fault: string) => Error,
): z.output<S> {
  const result = z.safeParse(schema, value, { error: en().localeError });
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const message = issue.code === "invalid_key" ? issue.issues[0]?.message : issue.message;
  throw refuse(plainLine(`${toDotPath(issue.path) || "top level"}: ${message}`, 300));
}
