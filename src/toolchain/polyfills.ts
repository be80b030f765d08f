// Which parts of the runtime a hook carries. Each makes it larger, and its memory slower to restore after a call.
import { GLOBALS, MISSING_GLOBALS, NODE_MODULES } from "./provided.js";
import type { SourceKind } from "./records.js";
import { isNamed, nameOf, type Syntax, UNKNOWN } from "./syntax.js";
import { readsTranscript, type Uses, usesFiles } from "./uses.js";

export interface Polyfills {
  globals: string[];
  /** These two get stand-ins, which report any use: globals that the runtime lacks, and those that the code never names. */
  missing: string[];
  leftOut: string[];
  /** Files of the runtime that mend the engine's own objects. */
  patches: string[];
}

const LOCAL_TIME = /^([gs]et(FullYear|Month|Date|Day|Hours|Minutes|TimezoneOffset)|to(Date|Time)String)$/;
const LOCALE = /^(toLocale\w*String|localeCompare)$/;
const LAST_MATCH = /^(\$[1-9]|lastMatch)$/;

export function polyfillsFor(kind: SourceKind, uses: Uses): Polyfills {
  const { syntax, reachesAnyGlobal } = uses;
  const globals = new Set(
    [...GLOBALS.keys()].filter((name) => uses.globals.has(name) || (reachesAnyGlobal && syntax.names.has(name))),
  );
  // The engine's own dates and locales work, but wrongly, so no stand-in would tell of them.
  if (reachesAnyGlobal || syntax.hasName(LOCALE)) globals.add("Intl");
  if (onlyReadsTheClock(syntax) && !syntax.hasName(LOCAL_TIME)) globals.delete("Date");
  else globals.add("Date");
  if (parsesUrls(uses)) globals.add("URL").add("URLSearchParams");
  for (const name of uses.modules.keys()) for (const needed of NODE_MODULES.get(name)?.needs ?? []) globals.add(needed);
  for (const name of globals) for (const needed of GLOBALS.get(name)?.needs ?? []) globals.add(needed);

  // A stand-in reports through an interface that a typed hook otherwise does without.
  const standsIn = kind === "script" || reachesAnyGlobal;
  const missing = MISSING_GLOBALS.filter((name) => standsIn || uses.globals.has(name));
  const leftOut = [...GLOBALS.keys()].filter((name) => standsIn && name !== "Date" && !globals.has(name));
  // A script's console is its own, and comes with the rest of its process.
  if (kind === "script") globals.delete("console");

  const readsLastMatch = syntax.members.some(
    ({ owner, name }) => LAST_MATCH.test(name) || (name === UNKNOWN && isNamed(owner, "RegExp")),
  );
  const patches = [
    ...(reachesAnyGlobal || syntax.names.has("fromAsync") ? ["from-async"] : []),
    // This one slows every match.
    ...(readsLastMatch ? ["last-match"] : []),
    ...(kind === "script" && usesFiles(uses) ? ["node/held-writes"] : []),
    ...(readsTranscript(uses) ? ["node/transcript-file"] : []),
  ];
  return { globals: [...globals].sort(), missing, leftOut, patches };
}

/** Whether each use of `Date` is `Date.now` or such as `new Date().toISOString`, which no time zone changes. */
function onlyReadsTheClock({ members }: Syntax): boolean {
  const readings = members.filter(({ owner, name }) =>
    owner?.type === "NewExpression"
      ? nameOf(owner.callee) === "Date" && owner.arguments.length === 0 && /^(toISOString|toJSON|getTime)$/.test(name)
      : nameOf(owner) === "Date" && name === "now",
  );
  return readings.length === members.filter(({ name }) => name === "Date").length;
}

/** Without the parser, which is large, these members of `url` get stand-ins. */
function parsesUrls({ modules, syntax }: Uses): boolean {
  const used = modules.get("url");
  if (!used?.has("*")) return ["URL", "URLSearchParams", "parse"].some((member) => used?.has(member));
  const parses = syntax.members.some(
    ({ owner, name }) => name === "parse" && !/^(JSON|Date|path)$/.test(nameOf(owner)),
  );
  return parses || syntax.names.has("URL") || syntax.names.has("URLSearchParams");
}

/** Patterns for the names that a script puts directly under /tmp, such as `count-${id}`. */
export function temporaryNamesIn({ syntax }: Uses): string[] {
  if (!syntax.hasName(/\/tmp/)) return [];
  const names = syntax.nodes.map((node) => /^\/tmp\/+([^/]+)/.exec(syntax.spell(node))?.[1] ?? "");
  return [...new Set(names)]
    .filter((name) => /\w/.test(name))
    .map((name) => `^${name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll(UNKNOWN, ".*")}$`);
}
