export type { Scope, Source } from "./config/hook.js";
export { createEngine, type DispatchOptions, type Engine, type EngineOptions } from "./dispatch/engine.js";
export type { Agent, Event, FileChange, Session, ToolCall } from "./event/event.js";
export type { Grants } from "./event/grants.js";
export type { Outcome, Run, RunStatus } from "./event/outcome.js";
export type { Decision, Reply } from "./event/verdict.js";
export type { ModelFunction } from "./runners/model/model-function.js";
