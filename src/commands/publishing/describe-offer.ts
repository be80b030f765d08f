import semverLessThan from "semver/functions/lt.js";
import validVersion from "semver/functions/valid.js";
import type { Offered } from "./candidate.js";
import { describeEvents, describeGrants, describeLimits, identityRows, orNothing, table } from "./describe.js";
import type { Change, Entry } from "./entries/entries.js";
import { grantsOf, subtractGrants } from "./entries/plan.js";
import type { Requested } from "./requested.js";

interface Offer {
  name: string;
  from: string;
  hook: Offered;
  /** The installed module and its entries, for an update. */
  previous?: Offered;
  entries: readonly Entry[];
  change: Change;
}

/** What the config will hold if the user agrees, and for an update, what is new in that. */
export function describeOffer({ name, from, hook, previous, entries, change }: Offer): string {
  const after = entriesAfter(change);
  const handlers = after.map(({ handler }) => handler);
  const grants = grantsOf(...handlers);
  const limits = [...new Set(handlers.flatMap((handler) => describeLimits(handler)))];
  const oldHandlers = entries.map(({ handler }) => handler);
  const oldLimits = oldHandlers.flatMap((handler) => describeLimits(handler));
  const news = [
    ...describeGrants(subtractGrants(grants, grantsOf(...oldHandlers))).map((line) => `it asks to ${line}`),
    ...describeEvents(change.add.map(({ event, matcher }) => [event, matcher])).map((line) => `it runs on ${line}`),
    ...limits.filter((line) => !oldLimits.includes(line)).map((line) => `its limit is ${line}`),
  ];
  return table(`${name} ${hook.manifest?.version ?? "(no manifest)"}`, [
    ["About", hook.manifest?.description ? [hook.manifest.description] : []],
    ["From", [from]],
    ...identityRows(hook),
    ["Runs on", describeEvents(after.map(({ event, matcher }) => [event, matcher]))],
    ["Asks to", orNothing(describeGrants(grants))],
    ["Limits", limits],
    ["Replaces", entries.length > 0 ? [describeReplaced(hook, previous)] : []],
    ["NEW", entries.length > 0 ? news : []],
  ]);
}

/** What a hook asks for, and its entries will lack. An upgrade of Barbless may have brought that. */
export function describeShortfall(name: string, { events, grants }: Requested, change: Change): string[] {
  const after = entriesAfter(change);
  const unmet = Object.entries(events).filter(
    ([event, matcher]) => !after.some((entry) => entry.event === event && [matcher, "*"].includes(entry.matcher)),
  );
  const wishes = [
    ...describeEvents(unmet).map((line) => `run on ${line}`),
    ...describeGrants(subtractGrants(grants, grantsOf(...after.map(({ handler }) => handler)))),
  ];
  return wishes.length > 0 ? [`${name} also asks to ${wishes.join("; ")}. --replace gives it that.`] : [];
}

function entriesAfter({ update, add }: Change): Change["add"] {
  return [...update.map(({ entry, fields }) => ({ ...entry, handler: { ...entry.handler, ...fields } })), ...add];
}

function describeReplaced(hook: Offered, previous: Offered | undefined): string {
  const [was, is] = [previous?.manifest?.version, hook.manifest?.version];
  if (!was || !is) return "the hook of this name";
  if (was === is && hook.sha256 === undefined && previous?.sha256) return `a copy of ${was}`;
  if (was === is)
    return previous?.sha256 === hook.sha256 ? "its settings" : `${was}: the same version, with other bytes`;
  return validVersion(was) && validVersion(is) && semverLessThan(is, was) ? `${was}, which is newer` : was;
}
