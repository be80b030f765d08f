import type { Agent } from "../event/agent.js";
import type { Received } from "../event/event.js";
import { claude } from "./claude/index.js";
import { codex } from "./codex/index.js";
import { gemini } from "./gemini/index.js";
import { grok } from "./grok/index.js";
import type { Profile } from "./profile.js";
import type { Protocol } from "./protocol.js";

export const PROFILES: Readonly<Record<Agent, Profile>> = { claude, grok, codex, gemini };

export function callerOf({ event }: Received): Protocol {
  return PROFILES[event.session.agent].protocol;
}
