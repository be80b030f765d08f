// What the shell around a Node script would have done, for a script that runs as Wasm without one.
import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { ScriptPlaces } from "../../../guest-sdk/runtime/script-places.js";
import { isInside } from "../../../patterns/paths.js";
import { refusal } from "../../event/grants.js";
import type { RunResult } from "../../event/outcome.js";
import type { Reply } from "../../event/verdict.js";
import { GUEST_HOME, GUEST_TMP } from "../../sandbox/guest-call.js";
import { attempt } from "../../system/errors.js";
import type { AdmittedHook } from "../../trust/admit.js";
import type { Call } from "../runner.js";

/** The variables that make a script believe that it is at home. Its runtime leads those folders to private ones. */
export function homeVariables({ policy }: AdmittedHook, { env, surroundings, received }: Call): Record<string, string> {
  const { project, folders } = surroundings;
  const [HOME, TMPDIR] = [resolve(folders.home), resolve("/", env.TMPDIR || "/tmp")];
  const own: ScriptPlaces["own"] = [
    [HOME, GUEST_HOME],
    [TMPDIR, GUEST_TMP],
    ["/tmp", GUEST_TMP],
  ];
  const places: ScriptPlaces = {
    own: own.sort(([a], [b]) => b.length - a.length),
    workspaces: project ? namesOf(project, received.event.session.cwd) : [],
    holdsWrites: policy.answers === "objections",
  };
  return { HOME, TMPDIR, BARBLESS_PLACES: JSON.stringify(places) };
}

/** The agent may know the project by a path that goes through a link. */
function namesOf(project: string, cwd: string): string[] {
  if (isInside(project, cwd)) return [project];
  for (let path = resolve("/", cwd); path !== "/"; path = dirname(path)) {
    if (attempt(() => realpathSync.native(path)) === project) return [project, path];
  }
  return [project];
}

/** Of the variables that the shell gives a default, those that the caller has set: the granted, and the others. */
export function overriddenDefaults({ script, policy }: AdmittedHook, { env }: Call) {
  const names = script?.defaults?.filter((name) => env[name]) ?? [];
  const withheld = names.filter((name) => !policy.grants.env.includes(name));
  const granted = names.filter((name) => !withheld.includes(name)).map((name) => [name, env[name] as string]);
  return {
    variables: Object.fromEntries(granted) as Record<string, string>,
    warnings: withheld.length > 0 ? [refusal(`read ${withheld.join(", ")}`, { env: withheld })] : [],
  };
}

export function asShellWouldGive(reply: Reply, { script }: AdmittedHook): Reply {
  return { ...reply, ...(script?.alwaysSucceeds && { exitCode: 0 }), ...(script?.dropsStderr && { stderr: "" }) };
}

/** The answer of an `async` hook would have come too late to block anything. The model would still have read it. */
export function inTime(result: RunResult, { movedFrom }: AdmittedHook): RunResult {
  if (!movedFrom?.async || !result.verdict) return result;
  const { decision, reason, context = [], messages } = result.verdict;
  const objection = decision === "deny" && reason ? [reason] : [];
  return { ...result, verdict: { decision: "pass", context: [...objection, ...context], messages } };
}
