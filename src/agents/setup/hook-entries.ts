import type { JsonObject } from "../../event/event.js";
import type { Client, Installation } from "../setup-rules.js";
import { type Entries, entriesIn, faultIn, placedIn, withEntries } from "./settings-text.js";

interface LineRules {
  /** An answer that shows the user a message, and blocks nothing. */
  notice?(message: string): JsonObject;
  /** Whether it takes a hook's failure for a deny. */
  deniesOnFailure?: boolean;
}

interface EntryRules extends LineRules, Pick<Installation, "file" | "obstacleIn"> {
  /** An entry's fields beside its type and its command. */
  fields(seconds: number, event: string): JsonObject;
  /** Whether handlers stand directly in an event's list. */
  isFlat?: boolean;
  /** What a new file begins as. */
  blank?: string;
  isLeftover?: Installation["isLeftover"];
  turnsHooksOff?: Installation["turnsHooksOff"];
}

/** The installation for an agent that takes `{"hooks": {EVENT: [{"hooks": [HANDLER]}]}}`. */
export function hookEntries({ fields, notice, deniesOnFailure, isFlat, blank, ...rules }: EntryRules): Installation {
  return {
    isLeftover: () => false,
    turnsHooksOff: () => false,
    ...rules,
    faultIn: (text) => faultIn(text, isFlat),
    placedIn: (text) => placedIn(text, isFlat),
    add: (text, client) =>
      withEntries(
        text.trim() ? text : (blank ?? text),
        entriesFor(client, fields, { notice, deniesOnFailure }),
        isFlat,
      ),
    remove: (text) => withEntries(text, new Map(), isFlat),
    eventsIn: (text) => [...entriesIn(text, isFlat).keys()],
  };
}

export function entriesFor(client: Client, fields: EntryRules["fields"], rules?: LineRules): Entries {
  const shared = { type: "command", command: commandLine(client, rules) };
  return new Map(client.events.map((event) => [event, { ...shared, ...fields(client.timeoutSeconds, event) }]));
}

export const GONE = "Barbless is missing, so its hooks did not run. Reinstall it, or remove its hook entries.";
const FAILED = "Barbless failed, so its hooks did not run. Run barbless doctor.";

/** `exec` spares the agent's shell a process. The shell's own exit code for a missing program is a deny to some. */
export function commandLine({ command }: Client, rules: LineRules = {}): string {
  const { notice = (systemMessage) => ({ systemMessage }), deniesOnFailure } = rules;
  const words = deniesOnFailure ? [...command, "--if-failed", JSON.stringify(notice(FAILED))] : command;
  return `test -x ${quoted(command[0])} && exec ${words.map(quoted).join(" ")}; echo ${quoted(JSON.stringify(notice(GONE)))}`;
}

/** Agents expand `$NAME` by themselves, even inside quotes, so a dollar sign is parted from what follows it. */
function quoted(word: string): string {
  return /^[\w@+,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`).replaceAll("$", () => "$''")}'`;
}
