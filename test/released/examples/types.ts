// This compiles for as long as each type of 0.1.0 is exported, and those of events and verdicts keep their shapes.
import type * as host from "barbless";
import type * as guest from "barbless/guest";
import type * as old from "./event-types.js";

export type {
  Agent,
  ClaudeAgentHooks,
  ClaudeAgentHooksOptions,
  Decision,
  DispatchOptions,
  Engine,
  EngineOptions,
  Event,
  EventInput,
  FileChange,
  Grants,
  HookReview,
  ModelFunction,
  ModelMessage,
  ModelReply,
  ModelRequest,
  ModelTool,
  ModelToolCall,
  ModelToolResult,
  Outcome,
  Reply,
  Run,
  RunStatus,
  Scope,
  Session,
  Source,
  ToolCall,
  TrustImport,
  TrustOptions,
  TrustReview,
} from "barbless";
export type {
  ExecOptions,
  FlagOptions,
  Flags,
  Handler,
  Hook,
  HookSetting,
  ShellCommand,
  ShellLine,
  ShellRedirect,
  ShellWord,
  TestEvent,
} from "barbless/guest";

/** With every field required, so that the loss of an optional one shows. */
type Strict<Type> = Type extends object
  ? { [Name in keyof Type]-?: [Strict<Type[Name]>, object extends Pick<Type, Name> ? "?" : ""] }
  : Type;
type Same<Now, Then> = [Strict<Now>, Strict<Then>] extends [Strict<Then>, Strict<Now>] ? true : false;
type All<Checks extends true[]> = Checks;

type Decision = "pass" | "allow" | "ask" | "deny";
type Texts = { reason?: string; context?: string; message?: string; halt?: string };

export type Unchanged = All<
  [
    Same<guest.HookEvent, old.HookEvent>,
    Same<guest.HookEvent<"stop", { max: number }>, old.HookEvent<"stop", { max: number }>>,
    Same<guest.EventContext, old.EventContext>,
    Same<guest.EventFields, old.EventFields>,
    Same<guest.EventKind, old.EventKind>,
    Same<guest.FileChange, old.FileChange>,
    Same<guest.JsonObject, old.JsonObject>,
    Same<guest.Session, old.Session>,
    Same<guest.Stopping, old.Stopping>,
    Same<guest.Subagent, old.Subagent>,
    Same<guest.Tool, old.Tool>,
    Same<guest.ToolAction, old.ToolAction>,
    Same<guest.ToolResult, old.ToolResult>,
    Same<guest.Verdict, Texts & { decision?: Decision; rewrite?: string | old.JsonObject }>,
    Same<guest.ExecResult, { exitCode: number; stdout: string; stderr: string }>,
    Same<guest.FileStatus, { path: string; code: string }>,
    Same<guest.FileInfo, { kind: "file" | "folder" | "other"; size: number; modified: number }>,
    Same<guest.HostError["kind"], "refused" | "limit" | "failed">,
    Same<host.Decision, Decision>,
    Same<host.FileChange, old.FileChange>,
    Same<host.ToolCall, old.ToolAction & { name: string; id?: string; input: old.JsonObject }>,
    Same<host.Event["kind"], old.EventKind>,
  ]
>;
