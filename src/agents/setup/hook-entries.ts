import type { JsonObject } from "../../event/event.js";
import type { Client, Installation } from "../setup-rules.js";
import { type Entries, entriesIn, faultIn, placedIn, withEntries } from "./settings-text.js";

interface EntryRules extends Pick<Installation, "file" | "obstacleIn"> {
  /** An entry's fields beside its type and its command. */
  fields(seconds: number, event: string): JsonObject;
  isLeftover?: Installation["isLeftover"];
  turnsHooksOff?: Installation["turnsHooksOff"];
}

/** The installation for an agent that takes `{"hooks": {EVENT: [{"hooks": [HANDLER]}]}}`. */
export function hookEntries({ fields, ...rules }: EntryRules): Installation {
  return {
    isLeftover: () => false,
    turnsHooksOff: () => false,
    ...rules,
    faultIn,
    placedIn,
    add: (text, client) => withEntries(text, entriesFor(client, fields)),
    remove: (text) => withEntries(text, new Map()),
    eventsIn: (text) => [...entriesIn(text).keys()],
  };
}

export function entriesFor(client: Client, fields: EntryRules["fields"]): Entries {
  const shared = { type: "command", command: commandLine(client) };
  return new Map(client.events.map((event) => [event, { ...shared, ...fields(client.timeoutSeconds, event) }]));
}

/** An answer that blocks nothing. The shell's own exit code, 127, would be a deny to Gemini CLI. */
const GONE = {
  systemMessage: "Barbless is missing, so its hooks did not run. Reinstall it, or remove its hook entries.",
};

/** `exec` spares the agent's shell a process. */
function commandLine({ command }: Client): string {
  return `test -x ${quoted(command[0])} && exec ${command.map(quoted).join(" ")}; echo ${quoted(JSON.stringify(GONE))}`;
}

/** Agents expand `$NAME` by themselves, even inside quotes, so a dollar sign is parted from what follows it. */
function quoted(word: string): string {
  return /^[\w@+,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`).replaceAll("$", () => "$''")}'`;
}
