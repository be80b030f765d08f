import { titleOf } from "../../agents/profiles.js";
import { fileOf } from "../../agents/setup/index.js";
import type { Scope, Source } from "../../config/hook.js";
import type { Standing } from "../../event/policy.js";
import { plainLine } from "../../system/plain-text.js";
import { standingOf } from "../../trust/policy.js";
import { nodeScriptOf } from "../../trust/scripts/node-script.js";
import type { Inventory, Item } from "./inventory.js";
import { mentionsNode } from "./movable-scripts.js";
import { unsandboxedWarnings } from "./unsandboxed.js";
import type { Runners, Running } from "./who-runs.js";

/** An item of `barbless list --json`. */
interface Listed {
  name: string;
  event: string;
  matcher: string | null;
  if?: string;
  type: string;
  source: Source;
  file: string | null;
  place: string;
  trust: Standing;
  /** Whether Barbless runs it when it is handed a matching event, and it is not left to the agent. */
  willRun: boolean;
  whyNot?: string;
  /** Who runs it under each agent, as that would start here by its name. */
  runs: Running[];
  /** Present for an entry that `install` wrote. */
  isEntry?: true;
  timeoutMs: number;
  scope?: Scope;
  /** For a command that is a Node script, or starts Node. */
  node?: { runsAsWasm: boolean; script?: string; whyNot?: string };
  /** For a project's hook that an agent will run by itself, whatever Barbless does with it. */
  warning?: string;
}

const NOT_OPTED_IN = 'your own scripts do so only with "nodeScriptsAsWasm": true';
const GONE = "Barbless or Node.js is no longer where the agents look for it.";

export function listHooks(inventory: Inventory, runners: Runners): Listed[] {
  const warnings = new Map<Source, string>();
  const warningFor = (source: Source): string | undefined => {
    if (!warnings.has(source)) {
      const items = inventory.items.filter(({ hook }) => hook.origin.source === source);
      warnings.set(source, agentWarnings({ ...inventory, items }).join(" "));
    }
    return warnings.get(source) || undefined;
  };

  const isGone = runners.states.length > 0 && runners.states.every(({ entries }) => entries.areGone);

  return inventory.items.map((item) => {
    const { hook, admitted } = item;
    const { handler, origin } = hook;
    const isEntry = isInstalledEntry(item, runners);
    const runs = isEntry ? [] : runners.runsOf(item);
    const whyNot = runners.whyNot(item) ?? (isGone && runs.length === 0 ? GONE : undefined);
    return {
      name: hook.name,
      event: hook.event,
      matcher: hook.matcher ?? null,
      if: hook.condition,
      type: handler.type === "unsupported" ? handler.declaredType : handler.type,
      source: origin.source,
      file: origin.file ?? null,
      place: origin.place,
      trust: admitted?.policy.standing ?? standingOf(hook),
      willRun: admitted !== undefined && whyNot === undefined,
      whyNot,
      runs,
      isEntry: isEntry || undefined,
      timeoutMs: (admitted ?? hook).timeoutMs,
      scope: hook.scope,
      node: nodeStanding(item, inventory),
      warning: origin.owner === "project" && !origin.pluginRoot ? warningFor(origin.source) : undefined,
    };
  });
}

/** A project's entry, or one that was written by hand, keeps its own line: it may do more than call Barbless. */
export function isInstalledEntry({ hook: { origin, handler }, admitted }: Item, { states }: Runners): boolean {
  return (
    origin.owner === "user" &&
    handler.type === "command" &&
    !admitted &&
    states.some(
      ({ agent, env, entries }) =>
        fileOf(agent, env) === origin.file && entries.placed.some(({ command }) => command === handler.command),
    )
  );
}

/** What Barbless leaves out, the agent may still run. It doesn't know of a plugin that was named to Barbless. */
export function agentWarnings({ items, place }: Inventory): string[] {
  return unsandboxedWarnings(
    items.map(({ hook }) => hook).filter(({ origin }) => origin.pluginRoot === undefined),
    place,
  );
}

/** One line for Barbless's entries, then a block for each file: a line for each hook, with the remarks on it below. */
export function formatListing(all: readonly Listed[], { states }: Runners): string {
  const listed = all.filter(({ isEntry }) => !isEntry);
  const callers = states.filter(({ isHeard }) => isHeard).map(({ agent }) => titleOf(agent));
  const entries = callers.length > 0 ? [`Barbless's own entries: it is called by ${callers.join(", ")}.`] : [];
  if (listed.length === 0) return [...entries, "No hooks are configured."].join("\n");
  const rows = listed.map((item) => [
    item.runs.length > 0 ? "runs" : item.willRun ? "idle" : "skipped",
    plainLine(item.event, 30),
    plainLine(item.matcher || "*", 32),
    item.type,
    item.trust,
    item.runs[0] ? describeRunning(item.runs[0]) : "-",
  ]);
  const widthOf = (column: number): number => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0);
  const widths = [0, 1, 2, 3, 4, 5].map(widthOf);

  const lines = listed.flatMap((item, index) => {
    const heading = item.file === listed[index - 1]?.file ? [] : ["", `${plainLine(item.file ?? "")} (${item.source})`];
    const cells = widths.map((width, column) => rows[index]?.[column]?.padEnd(width));
    const remarks = remarksOn(item, callers.length).map((remark) => `      ${plainLine(remark, 600)}`);
    return [...heading, `  ${cells.join("  ")}  ${item.name}`, ...remarks];
  });
  return [...entries, ...lines].join("\n").trimStart();
}

function describeRunning({ under, by, confinement }: Running): string {
  const who = by === "agent" && under ? titleOf(under) : "Barbless";
  return `${who}, ${{ wasm: "in Wasm", jail: "in the jail", none: "unconfined" }[confinement]}`;
}

function remarksOn({ if: rule, scope, node, runs, whyNot }: Listed, callers: number): string[] {
  const isByBarbless = runs[0]?.by === "barbless";
  const isMixed = new Set(runs.map(describeRunning)).size > 1;
  const agents = runs.flatMap(({ under }) => (under ? titleOf(under) : []));
  const isForSome = isByBarbless && agents.length > 0 && agents.length < callers;
  const others = runs
    .slice(1)
    .map((each, index) =>
      each.by === "agent"
        ? `${agents[index + 1]} runs it too, unconfined.`
        : `Under ${agents[index + 1]}: ${describeRunning(each)}.`,
    );
  return [
    rule && `Only if the call fits ${rule}.`,
    scope && `Only with the ${scope.kind === "skill" ? "skill" : "sub-agent"} ${scope.name}.`,
    isMixed ? others.join(" ") : isForSome && `Only under ${agents.join(", ")}.`,
    isByBarbless && node?.runsAsWasm && "This Node script runs as Wasm.",
    runs[0]?.by !== "agent" && node?.whyNot && !whyNot?.includes(node.whyNot) && `Not as Wasm: ${node.whyNot}.`,
    runs.length === 0 && whyNot,
  ].filter((remark) => typeof remark === "string");
}

function nodeStanding({ hook, admitted }: Item, { place }: Inventory): Listed["node"] {
  const { handler } = hook;
  if (handler.type !== "command" || !admitted) return undefined;
  const found = nodeScriptOf({ ...hook, handler }, { project: place.project, home: place.folders.home });
  if ("whyNot" in found) return mentionsNode(handler) ? { runsAsWasm: false, whyNot: found.whyNot } : undefined;
  if (admitted.movedFrom && !admitted.skipped) return { runsAsWasm: true, script: found.path };

  const reasons: Record<Standing, string> = {
    organisation: "it runs as your organisation wrote it",
    user: NOT_OPTED_IN,
    trusted: "it is trusted, and runs under Node as its agent would run it",
    jailed: "it runs under Node in the jail",
    untrusted: "it is skipped",
  };
  return { runsAsWasm: false, script: found.path, whyNot: reasons[admitted.policy.standing] };
}
