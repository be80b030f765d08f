import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Event } from "../../event/event.js";
import type { ProgramOptions, ProgramResult } from "../../system/child-process.js";
import { attempt, messageOf } from "../../system/errors.js";
import { mountCopies } from "./copies.js";
import type { Jailed, Unavailable } from "./index.js";
import { Layer, shelfIn } from "./layer.js";
import { copyTempFile } from "./named-paths.js";
import { watchForSecrets } from "./new-secrets.js";
import { shown, untold } from "./notes.js";
import { ignoresCase, mountOverlays, readOnlyOverlay } from "./overlays.js";
import { withoutSetUp } from "./packages/errors.js";
import { runOnStage } from "./process.js";
import { editedFiles, giveCopies } from "./real-changes.js";
import { isUnder } from "./scan.js";
import { settle } from "./settle.js";
import { type Area, makeOldFolder, Stage } from "./stage.js";
import { hasSystemSockets } from "./system-mounts.js";
import { inTurn, turnsFor, type WaitAllowance } from "./turns.js";
import { NO_NETWORK, traced, watchedSecrets } from "./withheld.js";
import { type Workspace, workspaceOf } from "./workspace.js";

/** `warnings` tell the user what the jail withheld. `overLimit` is a clause that says why it was stopped. */
type Told = ProgramResult & { warnings: string[]; overLimit?: string };
/** `outsideMs` went on waiting, and on Barbless's own work. */
export type JailedResult = Told & { outsideMs: number };

/** bubblewrap gives up if a file is replaced just as it is mounted. */
const MAX_STARTS = 5;
/** The later starts do without overlays, which not every system can make. */
const STARTS_WITH_OVERLAYS = 2;

/** Each bubblewrap and workspace that have needed copies. */
const withoutOverlays = new Set<string>();
/** Each with a toolchain that no overlay can show, as when there is a mount in it. */
const withBoundToolchains = new Set<string>();

/**
 * Runs a jailed program, and then commits, keeps or drops each change that it made. Its time starts with its turn.
 * `event` is what it was told, which may be one file of a patch.
 */
export async function runJailed(
  options: ProgramOptions,
  jailed: Jailed,
  event: Event,
  wait: WaitAllowance,
): Promise<JailedResult | Unavailable> {
  const start = performance.now();
  const edited = new Set(jailed.edited);
  const told = editedFiles(event, jailed.roots).filter((file) => edited.has(file));
  const names = turnsFor(jailed.ownFolder, told);
  const run = new Run(options, jailed, told, event.session.id);
  const result = await inTurn(jailed.lockFolder, names, { wait, signal: options.signal }, () => run.untilDone());
  return { ...result, outsideMs: performance.now() - start - run.ranMs };
}

class Run {
  ranMs = 0;
  #failures = 0;
  #stderr = "";

  constructor(
    readonly options: ProgramOptions,
    readonly jailed: Jailed,
    readonly told: string[],
    readonly session: string,
  ) {}

  async untilDone(): Promise<Told | Unavailable> {
    for (let starts = 0; starts < MAX_STARTS; starts++) {
      try {
        const result = await this.#once(await workspaceOf(this.jailed, starts > 0));
        if (result) return result;
      } catch (error) {
        this.#stderr = messageOf(error);
        break;
      }
    }
    return { unavailable: `Its jail can't be set up: ${shown(this.#stderr)}` };
  }

  /** Nothing, if it must be tried again. */
  async #once(workspace: Workspace): Promise<Told | undefined> {
    const { jailed, options } = this;
    const { layerFolder, folders, start } = jailed;
    const areas = [...jailed.areas, ...workspace.areas].map(
      (area): Area => ({ ...area, shelf: area.shelf && shelfIn(layerFolder, area.shelf) }),
    );
    const system = `${start.bubblewrap.path} ${jailed.trees}`;
    const overlays = this.#failures < STARTS_WITH_OVERLAYS && !withoutOverlays.has(system) && !areas.some(ignoresCase);
    const layer = new Layer(layerFolder);
    const stage = new Stage(areas);
    let isDead = true;
    try {
      const links = await layer.open(areas);
      const toolchains = jailed.mounts.filter(({ isFile, how }) => !isFile && how[0] === "--ro-bind-try");
      const layered = overlays && !withBoundToolchains.has(system) ? toolchains : [];
      for (const mount of [...jailed.mounts, ...workspace.mounts]) {
        stage.mount(layered.includes(mount) ? readOnlyOverlay(stage, mount.path) : mount);
      }
      const isWritable = (path: string): boolean => !workspace.barred.has(path) && !isUnder(workspace.barred, path);
      const given = giveCopies(stage, this.told.filter(isWritable));
      // What the event or an earlier run chose may be too long for the stage, and must not keep a guard from starting.
      for (const [path, real] of jailed.tempFiles) attempt(() => stage.put(path, (own) => copyTempFile(real, own)));
      const blanks = jailed.blankFiles.filter((path) => stage.areaAround(path)?.kind !== "git");
      for (const path of [...blanks, ...watchedSecrets(areas, jailed)]) attempt(() => stage.putStandIn(path));
      for (const path of jailed.emptyFolders) stage.put(path, makeOldFolder);
      for (const [path, target] of links)
        if (isWritable(path)) attempt(() => stage.put(path, (own) => symlinkSync(target, own)));
      const covering = overlays ? void mountOverlays(stage, join(folders.data, "jail/masks")) : mountCopies(stage);

      const spoilt = new AbortController();
      const watched = [...jailed.roots, ...this.told.map((path) => dirname(path))];
      const covered = covering?.filter((path) => !given.has(path)) ?? [];
      const endWatch = watchForSecrets(watched, covered, workspace, () => spoilt.abort());
      const signal = AbortSignal.any([spoilt.signal, ...(options.signal ? [options.signal] : [])]);
      const timeoutMs = Math.max(0, options.timeoutMs - this.ranMs);
      // Through an overlay, a socket of the host's is a dead one.
      const isSealed = overlays && layered.length === toolchains.length && !hasSystemSockets();
      const sockets = isSealed ? "all" : jailed.listens ? "listen" : "none";
      const before = performance.now();
      const ended = await runOnStage(stage, start, sockets, { ...options, signal, timeoutMs }).finally(endWatch);
      this.ranMs += performance.now() - before;
      isDead = ended.isDead;
      if (spoilt.signal.aborted || !ended.hasStarted) {
        this.#stderr = ended.hasStarted ? "secrets kept coming while it ran." : ended.result.stderr;
        if (ended.hasStarted) return undefined;
        if (this.#stderr.includes("Unknown option")) this.#failures += STARTS_WITH_OVERLAYS;
        else if (layered.some(({ path }) => this.#stderr.includes(path))) withBoundToolchains.add(system);
        else this.#failures++;
        return undefined;
      }
      if (this.#failures >= STARTS_WITH_OVERLAYS) withoutOverlays.add(system);
      if (ended.overLimit) return { ...ended.result, overLimit: ended.overLimit, warnings: [] };
      // Any other ending is a failure, of which the user hears anyway.
      if (ended.result.ending !== "exited" || !isDead) return { ...ended.result, warnings: [] };

      const traces = {
        ...ended.result,
        report: ended.report,
        read: stage.readStandIns(),
        stdin: `${options.stdin ?? ""}`,
      };
      const { warnings, notes } = await settle({ stage, layer, given, isWritable, covering, ...traces }, jailed);
      notes.push(...traced(traces, jailed, workspace));
      // A connection that the filter refuses is counted nowhere.
      if (sockets === "listen" && jailed.usesNetwork) notes.push(NO_NETWORK);
      return {
        ...ended.result,
        stderr: withoutSetUp(ended.result.stderr),
        warnings: [...warnings, ...untold(notes, jailed.ownFolder, folders, this.session)],
      };
    } finally {
      if (isDead) stage.close();
    }
  }
}
