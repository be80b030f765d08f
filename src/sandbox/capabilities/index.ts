import { toolOf } from "../../event/event.js";
import type { AnswerTo, Arguments, RequestName } from "../requests.js";
import { environment, withheldVariables } from "./environment.js";
import type { CapabilityScope } from "./scope.js";
import { noteAbsent } from "./withheld-files.js";

type Served<Name extends RequestName> = AnswerTo<Name> | Promise<AnswerTo<Name>>;

// Most hooks use none of these, and a one-shot dispatch pays for each module that it loads.
const state = () => import("./state/index.js");
const git = () => import("./git/index.js");

/** Each checks its own grant and its arguments, and refuses by throwing a `HostError`. */
const CAPABILITIES: { [Name in RequestName]: (scope: CapabilityScope, ...args: Arguments<Name>) => Served<Name> } = {
  guest: ({ guest }) => guest,
  stdin: ({ stdin }) => stdin(),
  payload: ({ payload }) => payload(),
  toolInput: ({ event }) => JSON.stringify(toolOf(event)?.input),
  toolResult: ({ toolResult }) => toolResult(),
  environment,
  withheldVariables,
  noteAbsent,
  stateGet: async (...all) => (await state()).stateGet(...all),
  stateSet: async (...all) => (await state()).stateSet(...all),
  stateSwap: async (...all) => (await state()).stateSwap(...all),
  stateKeys: async (scope) => (await state()).stateKeys(scope),
  transcriptTail: async (...all) => (await import("./transcript.js")).transcriptTail(...all),
  gitRoot: async (scope) => (await git()).gitRoot(scope),
  gitBranch: async (scope) => (await git()).gitBranch(scope),
  gitBranchIn: async (...all) => (await git()).gitBranchIn(...all),
  gitStatus: async (scope) => (await git()).gitStatus(scope),
  gitStaged: async (scope) => (await git()).gitStaged(scope),
  exec: async (...all) => (await import("./exec/index.js")).exec(...all),
  request: async (...all) => (await import("./net.js")).request(...all),
};

/** Does on the main thread what a guest asks. An answer that needs no waiting is not a promise. */
export function serve<Name extends RequestName>(
  scope: CapabilityScope,
  name: Name,
  args: Arguments<Name>,
): Served<Name> {
  return CAPABILITIES[name](scope, ...args);
}
