import { join } from "node:path";
import { MAX_EVENT_BYTES } from "../../event/limits.js";
import type { Outcome } from "../../event/outcome.js";
import { readText } from "../../system/read-file.js";
import type { Expectation } from "./cases.js";

const OURS = "Barbless: ";

/** Each way in which an outcome is not what was expected. A hook that fails passes everything, so that is a fault too. */
export function faultsOf(outcome: Outcome, expected: Expectation, workspace: string): string[] {
  const faults: string[] = [];
  const differs = (what: string, wanted: unknown, found: unknown): void => {
    faults.push(`Expected ${what} ${JSON.stringify(wanted)}, but got ${JSON.stringify(found) ?? "none"}.`);
  };
  const equal = (what: string, wanted: unknown, found: unknown): void => {
    if (wanted !== undefined && wanted !== found) differs(what, wanted, found);
  };
  const holds = (what: string, wanted: string | undefined, found: string | undefined): void => {
    if (wanted !== undefined && !found?.includes(wanted)) differs(`${what} with`, wanted, found);
  };
  const joined = (texts: string[]): string | undefined => (texts.length > 0 ? texts.join("\n") : undefined);

  const notices = outcome.messages.filter((message) => message.startsWith(OURS));
  const messages = outcome.messages.filter((message) => !message.startsWith(OURS));
  const status = outcome.runs.find((run) => run.status !== "ok")?.status ?? "ok";
  if (expected.warning === undefined && (expected.status ?? "ok") === "ok") {
    faults.push(...notices.map((notice) => notice.slice(OURS.length)));
  }
  if (faults.length === 0) equal("the status", expected.status ?? "ok", status);
  holds("a warning", expected.warning, joined(notices));
  equal("the decision", expected.decision, outcome.decision);
  holds("a reason", expected.reason, outcome.reason);
  holds("context", expected.context, joined(outcome.context));
  holds("a message", expected.message, joined(messages));
  holds("a halt", expected.halt, outcome.halt);
  const said = joined([...outcome.context, ...messages]);
  if (expected.quiet !== undefined && expected.quiet !== (said === undefined)) differs("quiet", expected.quiet, said);
  equal("the command", expected.command, outcome.updatedInput?.command);
  for (const [name, text] of Object.entries(expected.files ?? {})) {
    equal(`in ${name}`, text, readText(join(workspace, name), MAX_EVENT_BYTES));
  }
  if (faults.length > 0 && outcome.runs.length === 0) {
    faults.push("The hook did not run: its events and matchers leave this event out.");
  }
  return faults;
}
