import { toolOf } from "../../event/event.js";
import type { AnswerTo, Arguments, RequestName } from "../requests.js";
import { environment, withheldVariables } from "./environment.js";
import { exec } from "./exec/index.js";
import { gitBranch, gitRoot, gitStaged, gitStatus } from "./git/index.js";
import { request } from "./net.js";
import type { CapabilityScope } from "./scope.js";
import { stateGet, stateKeys, stateSet, stateSwap } from "./state/index.js";
import { transcriptTail } from "./transcript.js";
import { withheldFiles } from "./withheld-files.js";

type Served<Name extends RequestName> = AnswerTo<Name> | Promise<AnswerTo<Name>>;

/** Each checks its own grant and its arguments, and refuses by throwing a `HostError`. */
const CAPABILITIES: { [Name in RequestName]: (scope: CapabilityScope, ...args: Arguments<Name>) => Served<Name> } = {
  guest: ({ guest }) => guest,
  stdin: ({ stdin }) => stdin(),
  payload: ({ payload }) => payload(),
  toolInput: ({ event }) => JSON.stringify(toolOf(event)?.input),
  toolResult: ({ toolResult }) => toolResult(),
  session({ event, project: workspace }) {
    const { agent, id, cwd, permissionMode, model, subagent } = event.session;
    return { agent, id, cwd, workspace, permissionMode, model, subagentType: subagent?.agentType };
  },
  environment,
  withheldVariables,
  withheldFiles,
  stateGet,
  stateSet,
  stateSwap,
  stateKeys,
  transcriptTail,
  gitRoot,
  gitBranch,
  gitStatus,
  gitStaged,
  exec,
  request,
};

/** Does on the main thread what a guest asks. An answer that needs no waiting is not a promise. */
export function serve<Name extends RequestName>(
  scope: CapabilityScope,
  name: Name,
  args: Arguments<Name>,
): Served<Name> {
  return CAPABILITIES[name](scope, ...args);
}
