export { type ClaudeAgentHooks, type ClaudeAgentHooksOptions, claudeAgentHooks } from "./adapters/claude-agent-sdk.js";
export type { EventInput, OwnAction } from "./agents/index.js";
export type { Scope, Source } from "./config/hook.js";
export { createEngine, type DispatchOptions, type Engine, type EngineOptions } from "./engine/engine.js";
export type { Agent } from "./event/agent.js";
export type { Event, FileChange, Session, ToolCall } from "./event/event.js";
export type { Grants } from "./event/grants.js";
export type { Outcome, Run, RunStatus } from "./event/outcome.js";
export type { Decision, Reply } from "./event/verdict.js";
export type {
  ModelFunction,
  ModelMessage,
  ModelReply,
  ModelRequest,
  ModelTool,
  ModelToolCall,
  ModelToolResult,
} from "./runners/model/model-function.js";
export {
  describeReview,
  type HookReview,
  reviewTrust,
  reviewTrustImport,
  revokeTrust,
  type TrustImport,
  type TrustOptions,
  type TrustReview,
} from "./trust/index.js";
