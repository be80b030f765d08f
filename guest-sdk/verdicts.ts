import type { JsonObject } from "./events.js";
import type * as wit from "./wit.generated.js";

/** A hook's answer. Combine several by spreading: `{ ...deny("No."), ...message("Blocked a push.") }`. */
export interface Verdict extends Partial<Omit<wit.Verdict, "rewrite">> {
  /** A shell tool's new command line, or any tool's whole new input. */
  rewrite?: string | JsonObject;
}

/** No opinion. */
export function pass(): Verdict {
  return {};
}

/** Skips the user's permission prompt. Needs the `allow` grant. */
export function allow(reason?: string): Verdict {
  return { decision: "allow", reason };
}

/** Puts the question to the user. */
export function ask(reason: string): Verdict {
  return { decision: "ask", reason };
}

/** Blocks: the tool doesn't run, the prompt is refused, the agent keeps working, or the model gets feedback. */
export function deny(reason: string): Verdict {
  return { decision: "deny", reason };
}

/** Another command line, under any agent, or another whole input, in the caller's spelling. Needs the `rewrite` grant. */
export function rewrite(commandOrInput: string | JsonObject): Verdict {
  return { rewrite: commandOrInput };
}

/** Text for the model. */
export function context(text: string): Verdict {
  return { context: text };
}

/** Text for the user. */
export function message(text: string): Verdict {
  return { message: text };
}

/** Ends the agent's turn. */
export function halt(reason: string): Verdict {
  return { halt: reason };
}
