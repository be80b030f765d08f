import { environment, withheldVariables } from "./environment.js";
import { session, toolInput } from "./event-details.js";
import type { CapabilityScope } from "./scope.js";
import { withheldFiles } from "./withheld-files.js";

// Most hooks use none of these, and a one-shot dispatch pays for each module that it loads.
const state = () => import("./state/index.js");
const transcript = () => import("./transcript.js");
const git = () => import("./git/index.js");
const programs = () => import("./exec/index.js");
const net = () => import("./net.js");

/** What the main thread does for a guest. Each checks its own grant, and refuses by throwing a `HostError`. */
export const capabilities = {
  session,
  stdin: ({ stdin }: CapabilityScope) => stdin(),
  payload: ({ payload }: CapabilityScope) => payload(),
  toolInput,
  toolResult: ({ toolResult }: CapabilityScope) => toolResult(),
  environment,
  withheldVariables,
  withheldFiles,
  stateGet: lazily(state, "stateGet"),
  stateSet: lazily(state, "stateSet"),
  stateSwap: lazily(state, "stateSwap"),
  stateKeys: lazily(state, "stateKeys"),
  transcriptTail: lazily(transcript, "transcriptTail"),
  gitRoot: lazily(git, "gitRoot"),
  gitBranch: lazily(git, "gitBranch"),
  gitStatus: lazily(git, "gitStatus"),
  gitStaged: lazily(git, "gitStaged"),
  exec: lazily(programs, "exec"),
  request: lazily(net, "request"),
};

export type Capabilities = typeof capabilities;

/** Stands in for an async function of a module that is loaded on first use. */
function lazily<Name extends string, Module extends Record<Name, (...args: never[]) => Promise<unknown>>>(
  load: () => Promise<Module>,
  name: Name,
): Module[Name] {
  return (async (...args: never[]) => (await load())[name](...args)) as Module[Name];
}
