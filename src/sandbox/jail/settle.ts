// After a run: each change is made real, kept in the layer, or dropped.

import { relative } from "node:path";
import { MAX_JAIL_LAYER } from "../../event/limits.js";
import { MIB } from "../../system/units.js";
import { Globs } from "../host/files/globs.js";
import { whyFailed } from "./commit-file.js";
import { isCache, lasts, notesOnHeldBack } from "./held-back.js";
import type { Jailed } from "./index.js";
import { isLog, type Layer } from "./layer.js";
import { listed, type Note, RUN_FREE, shown } from "./notes.js";
import { commitChange, type Given, isGuarded } from "./real-changes.js";
import type { Change, Stage } from "./stage.js";
import { noteHabit } from "./turns.js";

export interface EndedRun {
  stage: Stage;
  layer: Layer;
  given: Map<string, Given>;
  isWritable(path: string): boolean;
  /** Without overlays: the files that are mounted over real ones. */
  covering?: string[];
  exitCode: number;
  stderr: string;
  report: string[];
}

const QUOTA = `${MAX_JAIL_LAYER.bytes / MIB} MiB or ${MAX_JAIL_LAYER.entries.toLocaleString("en")} files`;

const NO_OVERLAYS: Note = {
  key: "overlays",
  text:
    "This jail has no overlays, so most of the project is read-only to it, and a write or a `sed -i` there fails. " +
    "Install bubblewrap 0.11 or later, and keep the project on a local disk with no mount inside.",
};

/** `warnings` are for each run, and `notes` are told once. */
export async function settle(run: EndedRun, jailed: Jailed): Promise<{ warnings: string[]; notes: Note[] }> {
  const { stage, layer, exitCode, report } = run;
  const edited = new Set(jailed.edited);
  const tooMuch = `It wrote over ${QUOTA}, so none of that was kept. ${RUN_FREE}`;
  const changes = stage.changes(MAX_JAIL_LAYER.entries + edited.size);
  if (!changes) return { warnings: [tooMuch], notes: [] };

  const globs = new Globs(jailed.writes ?? []);
  const isGranted = ({ path, kind }: Change): boolean => {
    const name = relative(jailed.roots.findLast((root) => path.startsWith(`${root}/`)) ?? "/", path);
    return (kind === "file" || kind === "removed") && globs.reach(name, false) && !isGuarded(name);
  };
  const warnings = globs.fault ? [globs.fault] : [];
  const heldBack: Change[] = [];
  let realBytes = 0;
  for (const change of changes) {
    const { path, area, stats } = change;
    const isEdited = edited.has(path);
    if (area.kind !== "tree" || !(isEdited || isGranted(change)) || !run.isWritable(path)) {
      heldBack.push(change);
      continue;
    }
    realBytes += stats?.size ?? 0;
    // A shell adds a signal's number to 128. Other codes don't tell: a fixer exits with 1 over what it couldn't fix.
    const fault =
      (exitCode > 128 && exitCode <= 192 && "it was killed, perhaps halfway") ||
      (report.includes(`writing ${path}`) && "it had not finished writing") ||
      (realBytes > MAX_JAIL_LAYER.bytes && `it wrote over ${QUOTA}`) ||
      undefined;
    const how = { startedMs: stage.startedMs, lockFolder: jailed.lockFolder, given: run.given.get(path) };
    warnings.push(...(await commitChange(change, { ...how, isEdited, fault })));
  }

  const notes = notesOnHeldBack(heldBack, jailed.writes !== undefined);
  const isStuck = run.covering?.some((path) => run.given.has(path) && !changes.some((each) => each.path === path));
  // A refused write leaves no trace, and a hook may say nothing of it.
  if (isStuck || (run.covering && run.stderr.match(/read-only file system/i))) notes.push(NO_OVERLAYS);
  else if (run.covering && jailed.writesFiles) notes.push({ ...NO_OVERLAYS, key: "no overlays", isMinor: true });
  const lasting = heldBack.filter(lasts);
  const rewritten = lasting.filter((change) => change.kind === "file" && !isCache(change) && !isLog(change.path));
  const hasEdited = changes.some(({ path }) => edited.has(path));
  noteHabit(
    jailed.ownFolder,
    edited.size > 0 ? hasEdited : undefined,
    rewritten.map(({ path }) => path),
  );
  if (lasting.reduce((sum, { stats }) => sum + (stats?.isFile() ? stats.size : 0), 0) > MAX_JAIL_LAYER.bytes) {
    return { warnings: [...warnings, tooMuch], notes: [] };
  }
  try {
    const kept = lasting.length > 0 ? await layer.keep(lasting, stage.startedMs) : undefined;
    const lost = rewritten.flatMap(({ path }) => (kept?.overwritten.has(path) ? path : []));
    if (lost.length > 0) {
      const text = `Another hook wrote ${listed(lost)} at the same time, and that was lost. They will take turns from now on.`;
      notes.push({ key: "overwritten", text });
    }
    if (kept?.hasEvicted) {
      const text = `The jailed hooks' files passed ${QUOTA}, so the oldest were removed from ${shown(layer.folder)}.`;
      notes.push({ key: "quota", text });
    }
  } catch (error) {
    warnings.push(`What it wrote was not kept for its next run, because ${shown(whyFailed(error))}.`);
  }
  return { warnings, notes };
}
