// Made by scripts/generate-types.js. Don't edit it: run that again.
// biome-ignore-all format: generated
// biome-ignore-all lint: generated
export interface SessionInfo {
  /** An open set, such as `claude`, `codex` or `opencode`. */ agent: string, id: string,
  /** The agent's working directory, which follows its `cd`. */ cwd: string,
  /** The project's root, if there is a project. */ workspace?: string, permissionMode?: string, model?: string,
  /** The type of the sub-agent that the event comes from. */ subagentType?: string }
export interface ToolOutput {
  /** What the model is shown. */ text: string,
  /** A shell command's exit code, where the agent reports it. */ exitCode?: number }
export interface FileStatus {
  /** Relative to the root. */ path: string,
  /** The two letters of `git status --porcelain`: the index, then the work tree. */ code: string }
export interface Invocation { program: string, args: Array<string>, stdin?: Uint8Array,
  /** A folder in the workspace; by default its root. */ cwd?: string }
export interface Completion {
  /** 128 plus the signal's number, if a signal ended the program. */ exitCode: number, stdout: Uint8Array, stderr: Uint8Array }
/** What a change does to its file. `create`: The whole file is written, whether or not it exists. `update`: A part of the file is replaced. `move`: The file is renamed to `movedTo`, and may be updated as well. */
export type ChangeKind = "create" | "update" | "delete" | "move";
/** One change to one file. */
export interface FileChange { kind: ChangeKind,
  /** An absolute path. */ path: string,
  /** The text that is replaced, where the tool names it. */ oldText?: string,
  /** The text that is put in. Empty for a deletion or a plain move. */ newText: string,
  /** The absolute path that a moved file gets. */ movedTo?: string }
/** A look through files, by content or by name. */
export interface Lookup {
  /** A regular expression for `search`, a glob for `listFiles`. */ pattern: string,
  /** The absolute path of the file or folder, where the tool names one. */ path?: string }
/** Work handed to a sub-agent. */
export interface Delegation { prompt: string, agentType?: string }
/** A tool of an MCP server. Its arguments are in `call.toolInput`. */
export interface McpTool { server: string, tool: string }
/** What a tool call does, the same under every agent. */
export type Action = { tag: 'shell', val: string } | { tag: 'edit', val: Array<FileChange> }
  | { tag: 'read', val: string } | { tag: 'search', val: Lookup } | { tag: 'list-files', val: Lookup }
  | { tag: 'fetch', val: string } | { tag: 'web-search', val: string } | { tag: 'subagent', val: Delegation }
  | { tag: 'mcp', val: McpTool } | { tag: 'other' };
export interface ToolCall {
  /** The tool's name as the calling agent spells it. */ name: string, action: Action }
export interface ToolFailure { tool: ToolCall, error: string,
  /** The user interrupted the tool. */ interrupted: boolean }
export interface Subagent { id: string, agentType: string }
/** The agent is about to end its turn. */
export interface Stopping {
  /** A hook has already kept the agent at work in this turn. */ alreadyContinued: boolean, lastMessage?: string }
export interface SubagentStopping { subagent: Subagent, stopping: Stopping }
export interface Notification {
  /** An open set, such as `permission_prompt` or `idle_prompt`. */ notificationType: string, message: string, title?: string }
export interface Compaction {
  /** `manual` or `auto`. */ trigger: string, instructions?: string }
export interface OtherEvent {
  /** The event's name in PascalCase, such as `PostCompact`. Its fields are in `call.payload`. */ name: string, tool?: ToolCall }
/** An event holds what nearly every hook reads. The rest is fetched through `call`, and costs nothing until then. */
export type Event = { tag: 'pre-tool-use', val: ToolCall } | { tag: 'post-tool-use', val: ToolCall }
  | { tag: 'post-tool-use-failure', val: ToolFailure } | { tag: 'permission-request', val: ToolCall }
  | { tag: 'user-prompt-submit', val: string } | { tag: 'stop', val: Stopping }
  | { tag: 'subagent-start', val: Subagent } | { tag: 'subagent-stop', val: SubagentStopping }
  | { tag: 'session-start', val: string } | { tag: 'session-end', val: string }
  | { tag: 'notification', val: Notification } | { tag: 'pre-compact', val: Compaction }
  | { tag: 'other', val: OtherEvent };
/** `pass`: No opinion. `allow`: Skip the user's permission prompt. Needs the `allow` grant. `ask`: Put the question to the user. `deny`: Block: the tool doesn't run, the prompt is refused, the agent keeps working, or the model gets feedback. */
export type Decision = "pass" | "allow" | "ask" | "deny";
/** Another input for the tool. Needs the `rewrite` grant. */
export type Rewrite = { tag: 'command', val: string } | { tag: 'input', val: string };
export interface Verdict { decision: Decision, reason?: string, rewrite?: Rewrite,
  /** Text for the model. */ context?: string,
  /** Text for the user. */ message?: string,
  /** Ends the agent's turn, for this reason. */ halt?: string }
/** Why the host did not do what a guest asked. Each text is a sentence for the user. */
export type HostError = { tag: 'refused', val: string } | { tag: 'limit', val: string }
  | { tag: 'failed', val: string };
export interface CallInterface { session(): SessionInfo, payload(): string, toolInput(): string | undefined,
  toolResult(): ToolOutput | undefined, config(): string, log(line: string): void,
  findAll(text: string, needles: Array<string>, ignoreCase: boolean): Uint32Array | undefined }
export interface GitInterface { root(): string | undefined, branch(): string | undefined,
  branchIn(folder: string): string | undefined, status(): Array<FileStatus>, staged(): Array<string> }
export interface HandlerInterface { handle(event: Event): Verdict }
export interface ProcessInterface { exec(invocation: Invocation): Completion }
export interface ScriptInterface { setExitCode(code: number): void, reportMissing(feature: string): void,
  reportUnset(names: Array<string>): void, reportAbsent(paths: Array<string>): void, utcOffset(at: number): number }
export interface StateInterface { get(key: string): string | undefined,
  set(key: string, value: string | undefined): void,
  swap(key: string, expected: string | undefined, value: string | undefined): boolean, keys(): Array<string> }
export interface TranscriptInterface { tail(maxBytes: number): string }
