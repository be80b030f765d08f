// SEAM: do this in test/config/entries.test.ts, its only user, and delete this file.
import { PROFILES } from "../../agents/profiles.js";
import { clientFor } from "../../agents/setup/index.js";
import { type Entries, entriesIn } from "../../agents/setup/settings-text.js";
import type { Agent } from "../../event/agent.js";

export function entriesFor(agent: Agent, options: { sources: Agent[] }): Entries {
  return entriesIn(PROFILES[agent].setup.installation.add("", clientFor(agent, options)));
}
