// Types alone: what `dispatch` takes beside an exact `EventInput`.
import type { EventInput } from "../agents/index.js";

/**
 * An object that looks like a typed event is held to `EventInput`. An agent's JSON, text, bytes and values of no known
 * shape are checked only at run time.
 */
export type EventArgument<Given> = unknown extends Given
  ? Given
  : Given extends string | Uint8Array | { hook_event_name: string } | { hookEventName: string }
    ? Given
    : [SignsOfTyped<Given>] extends [never]
      ? Given
      : Fitted<Given, EventInput>;

/** The last is for an event whose `kind` is under a misspelled key. */
type SignsOfTyped<Given> = Extract<keyof Given, "kind" | "tool"> | Extract<Given[keyof Given], EventInput["kind"]>;

/** `Wanted`, but loose where `Given` is: `const tool = { kind: "shell" }` has a `kind` of any string. */
type Fitted<Given, Wanted> = unknown extends Given
  ? unknown
  : string extends Given
    ? Widened<Wanted>
    : Given extends readonly (infer Item)[]
      ? Wanted extends readonly (infer WantedItem)[]
        ? readonly Fitted<Item, WantedItem>[]
        : Wanted
      : Given extends object
        ? FittedFields<Given, HavingFields<Wanted, Extract<GivenKeys<Given>, AnyKey<Wanted>>>>
        : Wanted;

type Widened<Wanted> = Wanted extends string ? string : Wanted;

type AnyKey<Union> = Union extends object ? keyof Union : never;
type GivenKeys<Given> = keyof { [Key in keyof Given as Given[Key] extends undefined ? never : Key]: true };

/** Where `kind` is any string, the other fields tell which member of a union is meant. */
type HavingFields<Union, Keys> = Union extends unknown ? ([Keys] extends [keyof Union] ? Union : never) : never;

type FittedFields<Given, Wanted> = Wanted extends object
  ? string extends keyof Wanted | keyof Given
    ? object
    : {
        [Key in keyof Wanted]:
          | (Key extends keyof Given ? Fitted<Given[Key], Wanted[Key]> : Wanted[Key])
          | (object extends Pick<Wanted, Key> ? undefined : never);
      }
  : Wanted;
