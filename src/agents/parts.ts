import type { Agent } from "../event/agent.js";
import { type Event, type FileChange, type Received, toolOf } from "../event/event.js";
import type { RunResult } from "../event/outcome.js";
import type { Verdict } from "../event/verdict.js";
import { PROFILES } from "./profiles.js";
import { receive } from "./receive.js";
import { typedEventOf } from "./typed-event.js";

/**
 * Runs a classic hook on an event. One patch can change many files, while most agents' edit tools name one: a
 * hook written for those is run once for each file, in turn, and the results are joined.
 */
export function forEachEditedFile(
  dialect: Agent,
  received: Received,
  run: (part: Received) => Promise<RunResult>,
): Promise<RunResult> {
  const { event } = received;
  const tool = toolOf(event);
  const changes = tool?.kind === "edit" && !PROFILES[dialect].protocol.editsByPatch ? tool.changes : [];
  const isOneFile = changes.every(
    ({ kind, path }) => path === changes[0]?.path && kind !== "move" && kind !== "delete",
  );
  return isOneFile ? run(received) : runInTurn(received, byFile(changes, event), run);
}

/** A move is a deletion and a new text at another path. After the call, a file that is gone has nothing to show. */
function byFile(changes: readonly FileChange[], { kind }: Event): FileChange[][] {
  const files = new Map<string, FileChange[]>();
  const add = (change: FileChange): void => {
    if (change.kind === "delete" && kind === "postToolUse") return;
    if (!files.get(change.path)?.push(change)) files.set(change.path, [change]);
  };
  for (const { movedTo, ...change } of changes) {
    if (movedTo !== undefined) add({ kind: "delete", path: change.path, newText: "" });
    add(movedTo === undefined ? change : { ...change, kind: "update", path: movedTo });
  }
  return [...files.values()];
}

async function runInTurn(
  received: Received,
  files: readonly FileChange[][],
  run: (part: Received) => Promise<RunResult>,
): Promise<RunResult> {
  const results: RunResult[] = [];
  for (const changes of files) {
    const result = await run(withChanges(received, changes));
    results.push(result);
    const isDecided = result.verdict?.decision === "deny" && received.event.kind !== "postToolUse";
    if (isDecided || result.status === "timeout" || result.status === "skipped") break;
  }
  return join(results);
}

function withChanges(received: Received, changes: FileChange[]): Received {
  const { event, name, payload } = received;
  const part = { ...event, tool: { ...(event as Event & { tool: object }).tool, changes } } as Event;
  const typed = typedEventOf(received);
  return typed ? receive({ ...part, result: typed.result }, event.session) : { event: part, name, payload };
}

const NO_REWRITE = "It rewrote one file's edit in a call that changes several, and that can't be carried out.";

/** The strictest verdict holds for the whole call, and `allow` only if every file got it. */
function join(results: readonly RunResult[]): RunResult {
  const verdicts = results.map(({ verdict }): Verdict => verdict ?? { decision: "pass" });
  const has = (wanted: string): boolean => verdicts.some(({ decision }) => decision === wanted);
  const isAllowed = verdicts.length > 0 && verdicts.every((it) => it.decision === "allow" && !it.updatedInput);
  const decision = has("deny") ? "deny" : has("ask") ? "ask" : isAllowed ? "allow" : "pass";
  const distinct = (texts: (string | undefined)[]): string[] => [
    ...new Set(texts.filter((text) => text !== undefined)),
  ];
  const verdict: Verdict = {
    decision,
    reason: distinct(verdicts.map((it) => (it.decision === decision ? it.reason : undefined))).join("\n") || undefined,
    context: distinct(verdicts.flatMap((it) => it.context)),
    messages: distinct(verdicts.flatMap((it) => it.messages)),
    halt: verdicts.find((it) => it.halt !== undefined)?.halt,
  };
  const natives = verdicts.flatMap((it) => it.native ?? []);
  if (natives.length > 0) verdict.native = Object.assign({}, ...natives);
  const failure = results.find(({ status }) => status !== "ok");
  const warnings = distinct(results.flatMap((result) => result.warnings));
  if (failure) return { status: failure.status, detail: failure.detail, verdict, warnings };
  if (verdicts.some((it) => it.updatedInput)) return { status: "failed", detail: NO_REWRITE, verdict, warnings };
  return { status: "ok", verdict, warnings, doubt: results.find(({ doubt }) => doubt)?.doubt };
}
