import { basename, resolve } from "node:path";
import { isatty } from "node:tty";
import { PROFILES, titleOf } from "../../agents/profiles.js";
import { takeFlag } from "../../agents/setup/arguments.js";
import { clientFor, installedText, isInstalled, userOf } from "../../agents/setup/index.js";
import type { Start } from "../../agents/setup-rules.js";
import { EXEC_VARIABLE } from "../../agents/setup-rules.js";
import { locate, type Place } from "../../config/place.js";
import { AGENTS, type Agent } from "../../event/agent.js";
import { InputError } from "../../system/errors.js";
import { collectLapses } from "../../system/lapses.js";
import { plainText } from "../../system/plain-text.js";
import type { Environment } from "../../system/user-folders.js";
import { isUnanswered, type ProjectState, projectState } from "../../trust/parts/state.js";
import { summaryOf } from "../../trust/parts/wording.js";
import { fetchMissing, notesOnMissing } from "./fetch-missing.js";
import { findAgent, pathOutside } from "./find-agent.js";
import { storeKeptFiles } from "./kept-files.js";
import { agentStartedBy } from "./launcher-file.js";
import { endAs, isAtTerminal, runAgent } from "./run-agent.js";

/** The agents that `exec` can start, as a phrase. */
export const LAUNCHABLE: string = AGENTS.toSorted()
  .join(", ")
  .replace(/, (?!.*,)/, " or ");

interface GuardedLaunch {
  args: readonly string[];
  env: Environment;
  /** What to tell the user first. */
  notes: string[];
  state: ProjectState;
}

/** Runs an agent so that nothing of the project's starts unapproved, and ends this process as the agent ended. */
export async function execAgent(named: string, given: readonly string[]): Promise<void> {
  const agent = agentStartedBy(basename(named));
  if (!agent) throw new InputError(`exec can't keep a project's programs from ${named}. It starts ${LAUNCHABLE}.`);
  const { launch } = PROFILES[agent].setup;
  const plainFolder = basename(named) === agent ? launch.folderAmong?.(given) : undefined;
  const place = locate({ cwd: resolve(takeFlag(given, ...launch.folderFlags).value ?? plainFolder ?? ".") });
  const found = findAgent(named, place);
  const canAsk = isAtTerminal();
  const { args, env, notes, state } = await guardedLaunch(agent, given, place, canAsk);
  for (const note of notes) console.error(plainText(`Barbless: ${note}`));

  // With no interface, an agent shows no hook's message.
  const isHeadless = launch.isSession(given) && (launch.isHeadless(given) || !canAsk || !isatty(1));
  const lapses = isHeadless ? collectLapses() : undefined;
  const ending = await runAgent(found.program, args, { ...env, ...found.variables, ...lapses?.env }).finally(() => {
    for (const line of lapses?.finish() ?? []) console.error(line);
  });
  if (!isHeadless && launch.isSession(given) && launch.isUsersAnswer) {
    await (await import("./users-answers.js")).keepUsersAnswers(agent, place, state);
  }
  endAs(ending);
}

/** What to start an agent with. It asks the user if it must and may, and throws an `InputError` if there is no safe way. */
export async function guardedLaunch(
  agent: Agent,
  args: readonly string[],
  place: Place,
  canAsk = false,
): Promise<GuardedLaunch> {
  const { launch } = PROFILES[agent].setup;
  const isSession = launch.isSession(args);
  if (isSession && launch.needsInstall && !isInstalled(agent, place.env)) {
    throw new InputError(`Barbless would not hear from ${agent}. First run: barbless install ${agent}`);
  }
  const env = { ...place.env, PATH: pathOutside(place), [EXEC_VARIABLE]: agent };
  const installed = installedText(agent, env);
  const startWith = ({ parts, kept }: ProjectState): Start => ({
    user: userOf(agent, env),
    args,
    isSession,
    cwd: place.start,
    project: place.project,
    client: clientFor(agent),
    installed,
    parts,
    held: parts.filter(({ status }) => status !== "trusted"),
    kept,
    store: (files) => storeKeptFiles(files, place.folders),
  });

  let state = await projectState(agent, place, installed);
  if (isSession && fetchMissing(state.hooks, { ...place, env })) state = await projectState(agent, place, installed);
  const notes = isSession ? notesOnMissing(state.hooks) : [];
  const { project } = place;
  if (isSession && project !== undefined) {
    const start = startWith(state);
    const obstacle = start.held.length > 0 ? launch.obstacle?.(start) : undefined;
    // A lasting change is made only on a fresh answer.
    const isOpen =
      obstacle && (obstacle.remove || !canAsk)
        ? ({ status }: { status: string }) => status !== "trusted"
        : isUnanswered;
    const open = { hooks: state.hooks.filter(isOpen), parts: state.others.filter(isOpen) };
    const summary = summaryOf(
      open.hooks.map(({ hook }) => hook),
      open.parts,
    );
    if (summary.length > 0 && canAsk) {
      const { ask } = await import("./question.js");
      await ask({ ...place, project }, { ...open, summary, title: titleOf(agent), cost: obstacle?.cost });
      state = await projectState(agent, place, installed);
      if (startWith(state).held.length > 0) obstacle?.remove?.();
    } else if (obstacle && !canAsk) {
      throw new InputError(
        `${titleOf(agent)} was not started, since it would load what you have not trusted: ${summary.join("; ")}. ` +
          `${obstacle.why} Review the project with \`barbless trust\`, or start ${agent} at a terminal.`,
      );
    } else if (summary.length > 0) {
      notes.push(
        `Not approved, so held back or confined to Wasm: ${summary.join("; ")}. Review them with \`barbless trust\`.`,
      );
    }
  }

  const started = launch.start(startWith(state));
  return {
    args: started.args,
    env: { ...env, ...started.variables },
    notes: [...notes, ...(started.notes ?? [])],
    state,
  };
}
