import type { Scope, Source } from "../../config/hook.js";
import type { Standing } from "../../event/policy.js";
import { plainLine } from "../../system/plain-text.js";
import { nodeScriptOf } from "../../trust/node-script.js";
import { standingOf } from "../../trust/policy.js";
import { unsandboxedWarnings } from "../setup/unsandboxed.js";
import type { Inventory, Item } from "./inventory.js";
import { mentionsNode } from "./movable-scripts.js";

/** An item of `barbless list --json`. */
export interface Listed {
  name: string;
  event: string;
  matcher: string | null;
  if?: string;
  type: string;
  source: Source;
  file: string | null;
  place: string;
  trust: Standing;
  willRun: boolean;
  whyNot?: string;
  timeoutMs: number;
  scope?: Scope;
  /** For a command that is a Node script, or starts Node. */
  node?: { runsAsWasm: boolean; script?: string; whyNot?: string };
  /** For a project's hook that an agent will run by itself, whatever Barbless does with it. */
  warning?: string;
}

const NOT_OPTED_IN = 'your own scripts do so only with "nodeScriptsAsWasm": true';

export function listHooks(inventory: Inventory): Listed[] {
  const warnings = new Map<Source, string>();
  const warningFor = (source: Source): string | undefined => {
    if (!warnings.has(source)) {
      const items = inventory.items.filter(({ hook }) => hook.origin.source === source);
      warnings.set(source, agentWarnings({ ...inventory, items }).join(" "));
    }
    return warnings.get(source) || undefined;
  };

  return inventory.items.map((item) => {
    const { hook, admitted, whyNot } = item;
    const { handler, origin } = hook;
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
      timeoutMs: (admitted ?? hook).timeoutMs,
      scope: hook.scope,
      node: nodeStanding(item, inventory),
      warning: origin.owner === "project" && !origin.pluginRoot ? warningFor(origin.source) : undefined,
    };
  });
}

/** What Barbless leaves out, the agent may still run. It doesn't know of a plugin that was named to Barbless. */
export function agentWarnings({ items, place }: Inventory): string[] {
  return unsandboxedWarnings(
    items.map(({ hook }) => hook).filter(({ origin }) => origin.pluginRoot === undefined),
    place,
  );
}

/** One block for each file, and for each hook a line with the remarks on it below. */
export function formatListing(listed: readonly Listed[]): string {
  if (listed.length === 0) return "No hooks are configured.";
  const rows = listed.map((item) => [
    item.willRun ? "runs" : "skipped",
    plainLine(item.event, 30),
    plainLine(item.matcher || "*", 32),
    item.type,
    item.trust,
  ]);
  const widthOf = (column: number): number => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0);
  const widths = [0, 1, 2, 3, 4].map(widthOf);

  const lines = listed.flatMap((item, index) => {
    const heading = item.file === listed[index - 1]?.file ? [] : ["", `${plainLine(item.file ?? "")} (${item.source})`];
    const cells = widths.map((width, column) => rows[index]?.[column]?.padEnd(width));
    const remarks = remarksOn(item).map((remark) => `      ${plainLine(remark, 600)}`);
    return [...heading, `  ${cells.join("  ")}  ${item.name}`, ...remarks];
  });
  return lines.slice(1).join("\n");
}

function remarksOn({ if: rule, scope, node, whyNot }: Listed): string[] {
  return [
    rule && `Only if the call fits ${rule}.`,
    scope && `Only with the ${scope.kind === "skill" ? "skill" : "sub-agent"} ${scope.name}.`,
    node?.runsAsWasm && "This Node script runs as Wasm.",
    node?.whyNot && !whyNot?.includes(node.whyNot) && `Not as Wasm: ${node.whyNot}.`,
    whyNot,
  ].filter((remark) => typeof remark === "string");
}

function nodeStanding({ hook, admitted }: Item, { place }: Inventory): Listed["node"] {
  const { handler } = hook;
  if (handler.type !== "command" || !admitted) return undefined;
  const found = nodeScriptOf({ ...hook, handler }, { project: place.project, home: place.folders.home });
  if ("whyNot" in found) return mentionsNode(handler) ? { runsAsWasm: false, whyNot: found.whyNot } : undefined;
  if (admitted.movedFrom && !admitted.skipped) return { runsAsWasm: true, script: found.path };

  const reasons: Record<Standing, string> = {
    user: NOT_OPTED_IN,
    trusted: "it is trusted, and runs under Node as its agent would run it",
    jailed: "it runs under Node in the jail",
    untrusted: "it is skipped",
  };
  return { runsAsWasm: false, script: found.path, whyNot: reasons[admitted.policy.standing] };
}
