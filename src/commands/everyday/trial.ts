// Puts an event to the hooks as a dispatch would, and leaves no trace of it.
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { receive } from "../../agents/index.js";
import { isBarblessItself } from "../../config/entries/itself.js";
import { createSelector } from "../../config/select.js";
import { closedGuardsAmong } from "../../engine/config-notices.js";
import { dispatch } from "../../engine/dispatch.js";
import type { Guards } from "../../engine/judge-rewrite.js";
import { WEIGHT } from "../../engine/merge.js";
import { Exceptions } from "../../engine/objections/exceptions.js";
import { addObjection, OwnGuard, type OwnObjection, strongest } from "../../engine/objections/own-guard.js";
import { Sessions } from "../../engine/sessions/index.js";
import type { Agent } from "../../event/agent.js";
import type { Outcome, Run } from "../../event/outcome.js";
import { Lifetime } from "../../system/lifetime.js";
import { plainLine } from "../../system/plain-text.js";
import type { AdmittedHook } from "../../trust/admit.js";
import { privateFolderOf, sharedFolderOf } from "../../trust/private-folder.js";
import { type Explanation, explainEvent } from "../inspection/explain.js";
import type { Inventory } from "../inspection/inventory.js";

type Said = Pick<Run, "status" | "decision" | "rule" | "reason" | "waived" | "detail">;

export interface Trial extends Pick<Outcome, "decision" | "reason" | "updatedInput"> {
  event: string;
  /** False if a hook that matches was not run, and might say more. */
  isComplete: boolean;
  hooks: (Explanation & Partial<Said>)[];
}

const NOT_RUN = "It matches, but could change something, so it was not run. --run-all runs it.";

export async function tryEvent(
  payload: unknown,
  inventory: Inventory,
  { agent, runAll }: { agent?: Agent; runAll?: boolean },
): Promise<Trial> {
  const { place, loaded } = inventory;
  const { cwd, env, project } = place;
  const { event, hooks: explained } = explainEvent(payload, inventory, agent);
  const received = receive(payload, { agent, cwd, env });

  const scratch = mkdtempSync(join(tmpdir(), "barbless-explain-"));
  const lifetime = new Lifetime();
  const select = createSelector([...loaded.hooks, ...closedGuardsAmong(loaded.reminders)], {
    home: place.folders.home,
    project,
  });
  const sessions = new Sessions(place.folders);
  const ownGuard = OwnGuard.over(loaded, place);
  const held = new Set<AdmittedHook["origin"]>();
  let objection: OwnObjection | undefined;
  const guards: Guards = {
    agents: async () => [],
    own(each) {
      objection = strongest([objection, ownGuard?.on(each.event)]);
      return sessions.enter(each, select(each), loaded.hooks).filter((hook) => {
        const runs = runAll || isHarmless(hook);
        if (!runs) held.add(hook.origin);
        else if (!runAll && !hook.skipped) copyState(hook, inventory, scratch);
        return runs;
      });
    },
  };

  try {
    const folders = runAll ? place.folders : { ...place.folders, data: scratch };
    const surroundings = {
      project,
      folders,
      settings: loaded.settings,
      stamps: loaded.stamps,
      oneShot: true,
      lifetime,
    };
    const isExcepted = loaded.choices
      ? new Exceptions(loaded.choices).on(received.event, project, { usesUp: false })
      : undefined;
    const call = { received, cwd, env, surroundings, isExcepted };
    const { outcome, ran } = await dispatch(guards.own(received), call, guards, () => true);
    if (objection) addObjection(outcome, objection);

    const hooks: Trial["hooks"] = inventory.items.flatMap(({ hook }, index) => {
      // An installed entry is no hook that could judge the call.
      if (isBarblessItself(hook.handler)) return [];
      const about = explained[index] as Explanation;
      if (held.has(hook.origin)) return { ...about, matches: true, runs: false, why: NOT_RUN };
      const runs = outcome.runs.filter((_, at) => ran[at]?.hook.origin === hook.origin);
      const [run] = runs.sort((a, b) => WEIGHT[b.decision ?? "pass"] - WEIGHT[a.decision ?? "pass"]);
      return run ? { ...about, matches: true, ...saidBy(run) } : about;
    });
    for (const run of outcome.runs.slice(ran.length)) {
      hooks.push({
        name: run.hook,
        place: "built in",
        matches: true,
        runs: true,
        why: "It always runs.",
        ...saidBy(run),
      });
    }
    const { decision, reason, updatedInput } = outcome;
    return { event, decision, reason, updatedInput, isComplete: held.size === 0, hooks };
  } finally {
    await lifetime.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Only a Wasm hook is known to do no more than its grants allow. One that is skipped does nothing. */
function isHarmless({ handler, policy: { grants }, skipped }: AdmittedHook): boolean {
  if (skipped || handler.type === "unsupported") return true;
  return handler.type === "wasm" && grants.write.length + grants.exec.length + grants.net.length === 0;
}

/** The hook judges by what it has stored, and changes only a copy. */
function copyState(hook: AdmittedHook, { place: { project, folders } }: Inventory, scratch: string): void {
  const own = privateFolderOf(hook, project, folders);
  for (const folder of hook.movedFrom ? [own, sharedFolderOf(own)] : [own]) {
    const copy = join(scratch, relative(folders.data, folder));
    if (existsSync(folder) && !existsSync(copy)) cpSync(folder, copy, { recursive: true });
  }
}

function saidBy({ status, decision, rule, reason, waived, detail }: Run): Said {
  return { status, decision: decision ?? (status === "ok" ? "pass" : undefined), rule, reason, waived, detail };
}

const WAIVED = { observe: " (only observed)", exception: " (lifted by your exception)" };

export function formatTrial(subject: string, { event, decision, updatedInput, isComplete, hooks }: Trial): string {
  const onEvent = hooks.filter(({ matches, why }) => matches || !why.startsWith("It is a hook for"));
  const lines = onEvent
    .toSorted(
      (a, b) => Number(b.matches) - Number(a.matches) || WEIGHT[b.decision ?? "pass"] - WEIGHT[a.decision ?? "pass"],
    )
    .flatMap((hook) => {
      const word = hook.decision ?? hook.status ?? (hook.matches ? "not run" : "no match");
      const title = `${hook.name}${hook.rule ? `, rule ${hook.rule}` : ""}${hook.waived ? WAIVED[hook.waived] : ""}`;
      const note = hook.reason ?? hook.detail ?? (hook.status ? undefined : hook.why);
      return [`  ${word.padEnd(8)}  ${plainLine(title)}`, ...(note ? [`            ${plainLine(note, 1000)}`] : [])];
    });
  const rewritten = updatedInput ? `, rewritten to ${plainLine(JSON.stringify(updatedInput), 500)}` : "";
  const result = `Result: ${decision}${rewritten}${isComplete || decision === "deny" ? "" : ", unless a hook that was not run objects"}.`;
  return [
    `${plainLine(subject, 300)}  (${plainLine(event, 200)})`,
    ...(lines.length > 0 ? lines : ["  No hook is on this event."]),
    result,
  ].join("\n");
}
