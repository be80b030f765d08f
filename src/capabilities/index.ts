import { GUEST_HOME, GUEST_TMP } from "../sandbox/guest-call.js";
import { payload, session, toolInput, toolResult } from "./event-details.js";
import type { CapabilityScope } from "./scope.js";

/** What the main thread does for a guest. Each checks its own grant, and refuses by throwing a `HostError`. */
export const capabilities = {
  session,
  payload,
  toolInput,
  toolResult,
  environment: (_scope: CapabilityScope): [string, string][] => [
    ["HOME", GUEST_HOME],
    ["TMPDIR", GUEST_TMP],
  ],
};

export type Capabilities = typeof capabilities;
