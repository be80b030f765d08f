import type { CommandHandler } from "../../config/hook.js";
import type { Grants } from "../../event/grants.js";
import { plainLine } from "../../system/plain-text.js";
import { nodeScriptOf, startOf } from "../../trust/scripts/node-script.js";
import type { Inventory } from "./inventory.js";

/** Whether one of the user's Node hooks can run as Wasm. */
export interface ScriptAdvice {
  name: string;
  file?: string;
  place: string;
  canMove: boolean;
  whyNot?: string;
  /** What its text shows that it needs, and its handler doesn't grant yet. */
  grants?: Partial<Grants>;
  /** It also runs programs that `grants` can't name. */
  computesPrograms?: boolean;
  runsAsWasm: boolean;
}

/** Reads the scripts of the user's own command hooks. None of them is run. */
export async function surveyScripts({ items, place }: Inventory): Promise<ScriptAdvice[]> {
  const advice: ScriptAdvice[] = [];
  for (const { hook, admitted } of items) {
    const { handler, origin, name } = hook;
    if (handler.type !== "command" || !admitted || admitted.policy.tiedToProject) continue;
    const about = { name, file: origin.file, place: origin.place, runsAsWasm: admitted.movedFrom !== undefined };
    const script = nodeScriptOf({ ...hook, handler }, { project: place.project, home: place.folders.home });
    if ("whyNot" in script) {
      if (mentionsNode(handler)) advice.push({ ...about, canMove: false, whyNot: script.whyNot });
      continue;
    }
    const { surveyScript } = await import("../../toolchain/survey-script.js");
    const survey = await surveyScript(script.path, {
      cacheFolder: place.folders.cache,
      start: startOf(script, { ...hook, handler }),
    });
    advice.push({ ...about, ...survey, ...(survey.canMove && { grants: stillNeeded(survey.grants, handler) }) });
  }
  return advice;
}

export function formatScripts(advice: readonly ScriptAdvice[]): string {
  if (advice.length === 0) return "";
  const lines = advice.map((each) => `  ${each.name}\n      ${plainLine(describe(each), 2000)}`);
  const canOptIn = advice.some(({ canMove, runsAsWasm }) => canMove && !runsAsWasm);
  const optIn = 'To move them, add those grants, and set "nodeScriptsAsWasm": true in ~/.config/barbless/hooks.json.';
  return ["Your Node scripts:", ...lines, ...(canOptIn ? [optIn] : [])].join("\n");
}

export function mentionsNode({ command, args = [] }: CommandHandler): boolean {
  return /(^|[\s/;&|("'])node(js)?["']?(\s|$)|\.[cm]?js\b/.test([command, ...args].join(" "));
}

function describe({ canMove, whyNot, grants = {}, computesPrograms, runsAsWasm }: ScriptAdvice): string {
  if (!canMove) return runsAsWasm ? `Runs as Wasm, and may fail there: ${whyNot}.` : `Can't move to Wasm: ${whyNot}.`;
  const wanted = [
    Object.keys(grants).length > 0 && `"grants": ${JSON.stringify(grants)}`,
    computesPrograms && 'an "exec" grant for each command that it puts together as it runs',
  ].filter(Boolean);
  return `${runsAsWasm ? "Runs as" : "Can move to"} Wasm, and needs ${wanted.join(", and ") || "no more grants"}.`;
}

/** A list that the user has filled in is taken as their narrower choice, except for names, which must all be there. */
function stillNeeded(needed: Partial<Grants>, { grants, env = {} }: CommandHandler): Partial<Grants> {
  const missing = { ...needed, env: needed.env?.filter((name) => !grants.env.includes(name) && !(name in env)) };
  return Object.fromEntries(
    Object.entries(missing).filter(([key, value]) => {
      const given = grants[key as keyof Grants];
      if (key === "env") return Array.isArray(value) && value.length > 0;
      return Array.isArray(given) ? given.length === 0 : !given;
    }),
  );
}
