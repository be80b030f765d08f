import type { Agent } from "../../event/agent.js";
import type { JsonObject } from "../../event/event.js";
import { InputError } from "../../system/errors.js";
import type { Origin, Scope } from "../hook.js";

export type Format = "json" | "toml" | "frontmatter";

/** One config as it was parsed, with the rules that its hooks follow. */
export interface ConfigFile extends Omit<Origin, "place"> {
  dialect: Agent;
  format: Format;
  data: JsonObject;
  /** What was parsed; absent for a config given as an object. Its lines are numbered as the file's are. */
  text?: string;
  scope?: Scope;
  invokedAs?: string;
  /** It is an agent's config in form, but lies in Barbless's folder, where the agent doesn't look. */
  isAdopted?: boolean;
  /** What a later key of the same name has put out of `data`. */
  hidden?: Hidden[];
  /** Present if the file can't be read. `data` is then its last good version, or empty. */
  fault?: { isLastGood: boolean; events: string[] };
}

export interface Hidden {
  path: (string | number)[];
  value: unknown;
}

/** Whether no agent reads a config by itself. Only there can a field of Barbless's own be sure to hold. */
export function isOnlyOurs({ source, isAdopted }: ConfigFile): boolean {
  return source === "barbless" || isAdopted === true;
}

/** In UTF-16, as Windows tools save it, not even the word `hooks` would be found. */
export function requireUtf8<Text extends string | undefined>(text: Text): Text {
  if (!text?.slice(0, 8).includes("\0")) return text;
  throw new InputError("It is not UTF-8 text. Save it as UTF-8.");
}

/** Text that can't be parsed. The message is the parser's own, and quotes none of the text. */
export class ParseFailure extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}
