import { dirname, relative, resolve } from "node:path";
import { Glob } from "../../patterns/glob.js";
import { isInside } from "../../patterns/paths.js";
import { PROFILES, titleOf } from "../agents/profiles.js";
import type { KeptFile } from "../agents/project-sources.js";
import { nativeHooks, userOf } from "../agents/setup/index.js";
import { PROBE } from "../agents/setup-rules.js";
import type { Place } from "../config/place.js";
import type { Remarks } from "../engine/engine.js";
import type { Agent } from "../event/agent.js";
import type { Event } from "../event/event.js";
import { attempt } from "../system/errors.js";
import { realPath } from "../system/project.js";

/** What an installed Barbless adds to an event on the launcher's behalf. Most events get nothing, at once. */
export function remarksOn(agent: Agent, event: Event, place: Place): Promise<Remarks> | undefined {
  if (event.session.id.startsWith(PROBE.sessionPrefix)) return Promise.resolve({ messages: [PROBE.answer] });
  const { project, env } = place;
  if (project === undefined) return undefined;
  if (event.kind === "sessionStart" && nativeHooks(agent, place).isOff) return openingInstructions(agent, place);
  if (event.kind === "sessionStart") return userOf(agent, env).isLaunched ? undefined : warnOfUnconfined(agent, place);
  if (event.kind !== "postToolUse" || event.tool.kind !== "read") return undefined;
  if (!PROFILES[agent].setup.launch.lateSources || !userOf(agent, env).isLaunched) return undefined;
  return lateInstructions(agent, realPath(resolve(event.session.cwd, event.tool.path)), { ...place, project });
}

/** For an agent that was started around the launcher. */
async function warnOfUnconfined(agent: Agent, place: Place): Promise<Remarks> {
  const { includesProject, sources } = nativeHooks(agent, place);
  if (!includesProject) return {};
  const [{ projectState }, { summaryOf }] = await Promise.all([
    import("../trust/parts/state.js"),
    import("../trust/parts/wording.js"),
  ]);
  const { hooks, others } = await projectState(agent, place);
  const free = hooks.filter(
    ({ hook, status }) => status !== "trusted" && sources.some((each) => each === hook.origin.source),
  );
  const summary = summaryOf(
    free.map(({ hook }) => hook),
    others.filter(({ status }) => status !== "trusted"),
  );
  if (summary.length === 0) return {};
  const when = PROFILES[agent].setup.waitsForTrust ? "if it trusts the folder, " : "";
  const message =
    `Barbless: ${titleOf(agent)} was started without its launcher, so ${when}it loads these by itself, unconfined and ` +
    `without your trust: ${summary.join("; ")}. Start it as \`${agent}\` in a new terminal, or with \`barbless exec -- ${agent}\`.`;
  return { messages: [message] };
}

async function openingInstructions(agent: Agent, { project, start, folders }: Place): Promise<Remarks> {
  const { survey } = await import("../trust/parts/survey.js");
  const sources = PROFILES[agent].setup.launch.openingSources ?? [];
  const { kept } = await survey(sources, { cwd: start, project, home: folders.home, isTrusted: () => false });
  return { context: kept.map(asContext) };
}

function asContext({ path, text }: KeptFile): string {
  return `Contents of ${path} (project instructions):\n\n${text}`;
}

/** Those of the folders between the launch's and a file that was read, and the rules whose `paths` fit that file. */
async function lateInstructions(
  agent: Agent,
  file: string,
  { project, start, folders }: Place & { project: string },
): Promise<Remarks> {
  if (!isInside(project, file)) return {};
  const { setup } = PROFILES[agent];
  const { survey } = await import("../trust/parts/survey.js");
  const sources = (setup.launch.lateSources ?? []).map((source) => ({ ...source, upwards: false }));
  const { kept } = await survey(sources, { cwd: dirname(file), project, home: folders.home, isTrusted: () => false });
  const isDue = ({ data: { paths }, folder }: KeptFile): boolean => {
    if (paths === undefined) return !isInside(folder, start);
    const patterns = Array.isArray(paths) ? paths.map(String) : String(paths).split(/,(?![^{]*\})/);
    const globs = patterns
      .map((each) => each.trim())
      .map((each) => (each.includes("/") ? each.replace(/^\.?\/|\/$/g, "") : `**/${each}`));
    return globs.some((glob) => attempt(() => new Glob(glob).covers(relative(folder, file))));
  };
  return { context: kept.filter(isDue).map(asContext) };
}
