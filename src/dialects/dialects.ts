import type { Agent, Received } from "../event/event.js";
import { claude } from "./claude/index.js";
import { codex } from "./codex/index.js";
import type { Dialect } from "./dialect.js";
import { gemini } from "./gemini/index.js";
import { grok } from "./grok/index.js";

export const DIALECTS: Readonly<Record<Agent, Dialect>> = { claude, grok, codex, gemini };

export function callerOf({ event }: Received): Dialect {
  return DIALECTS[event.session.agent];
}
