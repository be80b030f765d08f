import { dirname, join } from "node:path";
import type { Launch, Unavailable } from "../../sandbox/jail/index.js";
import { confine } from "../../sandbox/jail/launch.js";
import { sha256 } from "../../system/digest.js";
import { layerKeyOf } from "../../trust/jail-offers.js";
import { privateFolderOf } from "../../trust/private-folder.js";
import { hookCallOf } from "../hook-call.js";
import type { Call } from "../runner.js";
import type { CommandHook } from "./index.js";

/** Puts a command hook in the jail. */
export function jailCommand(free: Launch, hook: CommandHook, call: Call): Promise<Launch | Unavailable> {
  const { project, folders } = call.surroundings;
  const ownFolder = privateFolderOf(hook, project, folders);
  const { grants, accepted } = hook.policy;
  const layerFolder = join(dirname(ownFolder), `jail-${sha256(`${!!accepted} ${layerKeyOf(grants)}`).slice(0, 12)}`);
  return confine(free, { ...hookCallOf(hook, call, ownFolder), command: { layerFolder } });
}
