import { dirname, join, resolve } from "node:path";
import type { Launch, Unavailable } from "../../sandbox/jail/index.js";
import { confine } from "../../sandbox/jail/launch.js";
import type { Needs } from "../../sandbox/jail/needs.js";
import { sha256 } from "../../system/digest.js";
import { needsOfHook } from "../../trust/jail-needs.js";
import { layerKeyOf } from "../../trust/jail-offers.js";
import { privateFolderOf } from "../../trust/private-folder.js";
import { hookCallOf } from "../hook-call.js";
import type { Call } from "../runner.js";
import type { CommandHook } from "./index.js";

/** A hook is admitted anew when one of its scripts changes. */
const known = new WeakMap<CommandHook, Needs>();

/** Puts a command hook in the jail. */
export function jailCommand(free: Launch, hook: CommandHook, call: Call): Promise<Launch | Unavailable> {
  const { project, folders } = call.surroundings;
  const ownFolder = privateFolderOf(hook, project, folders);
  const { grants, accepted } = hook.policy;
  const layerFolder = join(dirname(ownFolder), `jail-${sha256(`${!!accepted} ${layerKeyOf(grants)}`).slice(0, 12)}`);
  const needs = known.get(hook) ?? needsOfHook(hook, project ?? "/", folders.home);
  known.set(hook, needs);
  const { event, payload } = call.received;
  const transcripts = [event.session.transcriptPath, payload.agent_transcript_path].filter(
    (path) => typeof path === "string",
  );
  const eventFiles = typeof payload.file_path === "string" ? [resolve(event.session.cwd, payload.file_path)] : [];
  const command = { layerFolder, needs, transcripts, eventFiles };
  return confine(free, { ...hookCallOf(hook, call, ownFolder), command });
}
