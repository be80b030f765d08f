import semverLessThan from "semver/functions/lt.js";
import validVersion from "semver/functions/valid.js";
import { describeEvents, describeGrants, describeLimits, identityRows, orNothing, table } from "./describe.js";
import type { Change, Entry } from "./entries/entries.js";
import { grantsOf, subtractGrants } from "./entries/plan.js";
import type { Inspection } from "./inspect.js";

interface Offer {
  name: string;
  from: string;
  hook: Inspection;
  /** The installed module and its entries, for an update. */
  previous?: Inspection;
  entries: readonly Entry[];
  change: Change;
}

/** What the config will hold if the user agrees, and for an update, what is new in that. */
export function describeOffer({ name, from, hook, previous, entries, change }: Offer): string {
  const after = [
    ...change.update.map(({ entry, fields }) => ({ ...entry, handler: { ...entry.handler, ...fields } })),
    ...change.add,
  ];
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

function describeReplaced(hook: Inspection, previous: Inspection | undefined): string {
  const [was, is] = [previous?.manifest?.version, hook.manifest?.version];
  if (!was || !is) return "the hook of this name";
  if (was === is)
    return previous?.sha256 === hook.sha256 ? "its settings" : `${was}: the same version, with other bytes`;
  return validVersion(was) && validVersion(is) && semverLessThan(is, was) ? `${was}, which is newer` : was;
}
