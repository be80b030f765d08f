import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { en } from "zod/locales";
import * as z from "zod/mini";
import { InputError } from "../system/errors.js";
import { plainLine } from "../system/plain-text.js";

/** JSON as people write it, with comments and trailing commas. `file` names it in an error. */
export function parseJson(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new InputError(`${file}, line ${line}: this is not JSON (${printParseErrorCode(first.error)}). Correct it.`);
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
  throw refuse(plainLine(`${z.core.toDotPath(issue.path) || "top level"}: ${message}`, 300));
}
