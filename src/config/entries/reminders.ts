import { basename } from "node:path";
import { plainLine } from "../../system/plain-text.js";
import type { ConfigFile } from "../files/config-file.js";
import type { Hook, Reminder } from "../hook.js";
import type { Reach } from "./selection.js";

const SEE_CHECK = "`barbless check` says what to mend.";

/** For a hook that misses these calls. Only one that can't run at all keeps its `onFailure`. */
export function reminderOfHook(hook: Hook, reach: Reach, isOff: boolean): Reminder {
  const where = `${plainLine(hook.origin.file ?? "the config")}, ${hook.origin.place}`;
  const why = `Its entry has a mistake (${where}). ${SEE_CHECK}`;
  return {
    ...hook,
    ...{ matcher: undefined, condition: undefined, ...reach },
    handler: { type: "unsupported", declaredType: hook.handler.type, why },
    onFailure: isOff ? hook.onFailure : "continue",
    ...{ identity: undefined, once: false, sequential: false, missedByAgent: true },
    text: `the hook ${hook.name} did not judge this call. ${why}`,
  };
}

/** For hooks of a file that could not be read, of which only the event is known or guessed. */
export function reminderOfFile(config: ConfigFile, event: string): Reminder {
  const { source, owner, file, folder, dialect, scope, invokedAs, fault } = config;
  const shown = plainLine(file ?? "the config");
  const text = fault?.isLastGood
    ? `${shown} still can't be read, so its last good version judged this call. ${SEE_CHECK}`
    : `${shown} still has a mistake, so hooks in it did not judge this call. ${SEE_CHECK}`;
  return {
    ...{ name: basename(shown), event, dialect, scope, invokedAs, text },
    handler: { type: "unsupported", declaredType: "unknown", why: text },
    origin: { source, owner, file, folder, place: "" },
    ...{ timeoutMs: 0, onFailure: "continue", missedByAgent: true },
  };
}
