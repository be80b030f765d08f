import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Effort } from "../../../../patterns/shell/effort.js";
import { parseWith } from "../../../../patterns/shell/parse.js";
import { PROFILES } from "../../../agents/profiles.js";
import { installedSources, readInstallation } from "../../../agents/setup/index.js";
import type { PlacedEntry } from "../../../agents/setup-rules.js";
import type { Agent } from "../../../event/agent.js";
import { attempt, InputError } from "../../../system/errors.js";
import { isExecutable } from "../../../system/file-kind.js";
import type { Environment } from "../../../system/user-folders.js";
import { wantedClient } from "../install.js";
import { FIX, type Finding, fault, ok, warning } from "./finding.js";

/** Barbless's entries in an agent's settings, judged without running them. */
export interface Entries {
  placed: PlacedEntry[];
  finding: Finding;
  /** The events that get through to Barbless whole, unless a switch is off. The agent spells them. */
  events: string[];
  /** Whether they name a program that is gone. */
  areGone?: boolean;
}

export async function examineEntries(agent: Agent, env: Environment): Promise<Entries> {
  const { installation } = PROFILES[agent].setup;
  let file: string;
  let text: string;
  try {
    ({ file, text } = readInstallation(agent, env));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { placed: [], events: [], finding: fault("entries", "Its settings can't be read.", error.message) };
  }
  const placed = installation.placedIn(text);
  const unheard = (message: string, cure: string): Entries => ({
    placed,
    events: [],
    finding: fault("entries", message, cure),
  });
  if (placed.length === 0) return unheard(`${file} has no entry for Barbless.`, `Run \`barbless install ${agent}\`.`);
  const gone = [...new Set(placed.map(({ command }) => command))].flatMap(programsGoneFrom)[0];
  if (gone) {
    return {
      ...unheard(`Barbless's entries in ${file} need ${gone}, which is gone or can't be run.`, FIX),
      areGone: true,
    };
  }
  const obstacle = attempt(() => installation.obstacleIn(text));
  if (obstacle) return unheard(`It ignores ${file}, which has ${obstacle}.`, "Take that out.");

  const client = await wantedClient(agent, env, installedSources(text));
  const mended = installation.add(text, client);
  const wanted = installation.placedIn(mended);
  const events = wanted.filter((one) => placed.some((each) => standsFor(each, one))).map(({ event }) => event);
  const missed = client.events.filter((event) => !events.includes(event));
  if (missed.length > 0) {
    const named = missed.slice(0, 5).join(", ") + (missed.length > 5 ? ` and ${missed.length - 5} more` : "");
    return {
      ...unheard(`In ${file}, Barbless's entry for ${named} is missing or narrowed.`, FIX),
      events,
    };
  }
  const isShort = (entry: PlacedEntry): boolean =>
    wanted.some(
      ({ event, handler }) => event === entry.event && Number(entry.handler.timeout) < Number(handler.timeout),
    );
  if (placed.some(isShort)) {
    const message = `In ${file}, an entry's timeout is shorter than your hooks may need, so a slow guard is cut off.`;
    return { ...unheard(message, FIX), events };
  }
  const finding =
    mended === text
      ? ok("entries", `${file} hands ${placed.length} events to Barbless.`)
      : warning("entries", `The entries in ${file} are not those that this Barbless and this Node would write.`, FIX);
  return { placed, events, finding };
}

/** A matcher, or a further field such as `if` or `async`, keeps some events or verdicts from getting through. */
function standsFor({ event, matcher, handler }: PlacedEntry, wanted: PlacedEntry): boolean {
  const keeps = (key: string): boolean =>
    ["command", "timeout", "name", "statusMessage"].includes(key) || handler[key] === wanted.handler[key];
  const keys = Object.keys({ ...handler, ...wanted.handler });
  return event === wanted.event && (!matcher || matcher === "*") && keys.every(keeps);
}

function programsGoneFrom(line: string): string[] {
  const read = parseWith(Effort.inProportionTo(line), line);
  const words = read.ok ? read.commands.flatMap((command) => command.words.map(({ text }) => text)) : [];
  const client = words.find((word) => word.startsWith("/") && basename(word) === "barbless-client");
  const node = words.includes("--node") ? words[words.indexOf("--node") + 1] : undefined;
  const programs = [client, node].flatMap((path) => (path?.startsWith("/") && !isExecutable(path) ? path : []));
  const code = client && join(client, "../../dist/client.js");
  return code && !existsSync(code) ? [...programs, code] : programs;
}
