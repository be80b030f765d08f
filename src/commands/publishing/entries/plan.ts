import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import type { JsonObject } from "../../../event/event.js";
import type { Grants } from "../../../event/grants.js";
import { grantsSchema } from "../manifest.js";
import type { Requested } from "../requested.js";
import type { Change, Entry } from "./entries.js";

interface PlanInput {
  /** The hook's present entries, and what their module asked for, if it is still there. */
  entries: readonly Entry[];
  before?: Requested;
  now: Requested;
  /** Fields that each entry gets as they are. */
  fixed: JsonObject;
  /** What the user asks for on the command line. */
  chosen: { events?: Requested["events"]; grants?: Partial<Grants> };
}

/** Follows what changed between two manifests, and keeps whatever the user has set otherwise. */
export function plan({ entries, before, now, fixed, chosen }: PlanInput): Change {
  const fieldsFor = (handler: JsonObject): JsonObject => {
    const follow = (key: "timeout" | "limits" | "onFailure"): unknown =>
      isDeepStrictEqual(handler[key], before?.[key]) || !handler.type ? now[key] : handler[key];
    const kept = subtractGrants(grantsOf(handler), subtractGrants(before?.grants ?? {}, now.grants));
    const grants = joinGrants(kept, subtractGrants(now.grants, before?.grants ?? {}), chosen.grants ?? {});
    const hasGrants = Object.keys(grants).length > 0;
    const rules = { timeout: follow("timeout"), limits: follow("limits"), onFailure: follow("onFailure") };
    return { ...fixed, grants: hasGrants ? grants : undefined, ...rules };
  };

  const wanted = chosen.events ?? now.events;
  const isOutdated = ({ event, matcher }: Entry): boolean =>
    matcher !== normalMatcher(wanted[event]) &&
    (chosen.events !== undefined || matcher === normalMatcher(before?.events[event]));
  const remove = entries.filter(isOutdated);
  const kept = entries.filter((entry) => !isOutdated(entry));
  const isMissing = (event: string): boolean =>
    !kept.some((entry) => entry.event === event) &&
    (chosen.events !== undefined || before?.events[event] === undefined || remove.some((e) => e.event === event));

  return {
    update: kept.map((entry) => ({ entry, fields: fieldsFor(entry.handler) })),
    remove,
    add: Object.entries(wanted)
      .filter(([event]) => isMissing(event))
      .map(([event, matcher]) => {
        const model = (entries.find((entry) => entry.event === event) ?? entries[0])?.handler ?? {};
        return { event, matcher, handler: { ...model, ...fieldsFor(model) } };
      }),
  };
}

/** The grants in all of these handlers together. */
export function grantsOf(...handlers: JsonObject[]): Partial<Grants> {
  return joinGrants(...handlers.map(({ grants }) => z.safeParse(z.object(grantsSchema.shape), grants).data ?? {}));
}

export function subtractGrants(from: Partial<Grants>, other: Partial<Grants>): Partial<Grants> {
  const taken = new Set(split(other));
  return gather(split(from).filter((grant) => !taken.has(grant)));
}

function joinGrants(...all: Partial<Grants>[]): Partial<Grants> {
  return gather([...new Set(all.flatMap(split))]);
}

/** Grants one by one, as `git` or `net:example.com`, so that they compare as text. */
function split(grants: Partial<Grants>): string[] {
  return Object.entries(grants).flatMap(([key, value]) =>
    Array.isArray(value) ? value.map((item) => `${key}:${item}`) : value ? [key] : [],
  );
}

function gather(singles: string[]): Partial<Grants> {
  const grants: Record<string, string[] | true> = {};
  for (const single of singles) {
    const [key = "", item] = single.split(/:(.*)/s);
    grants[key] = item === undefined ? true : [...((grants[key] as string[]) ?? []), item];
  }
  return grants;
}

function normalMatcher(matcher: string | undefined): string | undefined {
  return matcher === "" ? "*" : matcher;
}
