import type { AgentFiles } from "./agent-files.js";
import type { ConfigRules } from "./config-rules.js";
import type { Protocol } from "./protocol.js";
import type { RunningRules } from "./running-rules.js";
import type { SetupRules } from "./setup-rules.js";

/** All that is particular to one agent. Code elsewhere reads a profile, and never compares an agent's name. */
export interface Profile {
  /** Its events, tools and answers. */
  protocol: Protocol;
  /** Where it keeps hooks, and how it reads them. */
  config: ConfigRules;
  /** What a hook that was written for it expects when it runs. */
  running: RunningRules;
  /** How Barbless is installed in it and launches it, and what it trusts by itself. */
  setup: SetupRules;
  /** The files that steer it, and those that hold its keys. */
  files: AgentFiles;
}
