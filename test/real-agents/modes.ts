// The settings under which a real agent offers other tools. An agent with no entry is tried as its recipe starts it.

export interface Mode {
  /** A tool that shows that the mode took effect. */
  offers?: string;
  args?: string[];
  /** Arguments of the recipe, each with those that take its place. */
  instead?: Record<string, string[]>;
  env?: Record<string, string>;
  /** For files in the home folder: the new content, from the recipe's. */
  files?: Record<string, (content) => unknown>;
}

/** A server with no tool and one resource, which brings out an agent's own tools for resources. */
const MCP_SERVER = {
  command: process.execPath,
  args: [
    "-e",
    `require("readline").createInterface(process.stdin).on("line", (line) => {
      const { id, params } = JSON.parse(line);
      const about = { protocolVersion: params?.protocolVersion, capabilities: { resources: {} }, serverInfo: { name: "demo", version: "1" } };
      const result = { ...about, tools: [], resources: [{ uri: "demo://a", name: "a" }] };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
    })`,
  ],
};

const UNDEFERRED = { ENABLE_TOOL_SEARCH: "false" };
const enabling = (features: string) => features.split(" ").flatMap((feature) => ["--enable", feature]);
const grokAgent = (name: string, offers: string): Mode => ({ offers, args: ["--agent", name] });

export const MODES: Record<string, Record<string, Mode>> = {
  claude: {
    "with no tool deferred": {
      offers: "ReadMcpResourceTool",
      env: UNDEFERRED,
      args: ["--mcp-config", JSON.stringify({ mcpServers: { demo: MCP_SERVER } })],
    },
    "with its optional tools": {
      offers: "PowerShell",
      args: ["--brief"],
      env: {
        ...UNDEFERRED,
        CLAUDE_CODE_USE_POWERSHELL_TOOL: "1",
        CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "1",
        CLAUDE_CODE_ENABLE_TASKS: "0",
        CLAUDE_CODE_BRIEF: "1",
      },
    },
    "with its search tools": { offers: "Grep", args: ["--tools", "Glob,Grep"] },
    "planning, with someone to ask": {
      offers: "ExitPlanMode",
      env: UNDEFERRED,
      instead: { default: ["plan"] },
      args: ["--permission-prompt-tool", "stdio"],
    },
    bare: { offers: "Bash", args: ["--bare"] },
    coordinating: { offers: "SendMessage", env: { ...UNDEFERRED, CLAUDE_CODE_COORDINATOR_MODE: "1" } },
  },
  grok: {
    "with its optional tools": {
      offers: "lsp",
      instead: { "--disable-web-search": [] },
      args: ["--agent", "grok-build"],
      env: { GROK_WEB_FETCH: "1", GROK_MEMORY: "1", GROK_LSP_TOOLS: "1", GROK_ACTIVE_AGENT_MESSAGES: "1" },
      files: { ".grok/lsp.json": () => ({ x: { command: "true", extensionToLanguage: { ".x": "x" } } }) },
    },
    "with goals": { offers: "update_goal", env: { GROK_GOAL: "1", GROK_WORKFLOWS: "0" } },
    concise: { offers: "run_terminal_cmd", env: { GROK_AGENT: "grok-build-concise" } },
    "as opencode": grokAgent("opencode", "bash"),
    "as codex": { offers: "apply_patch", files: { ".grok/config.toml": (text) => `${text}\nagent_type = "codex"` } },
    "with hashline edits": {
      offers: "hashline_edit",
      files: { ".grok/config.toml": (text) => `toolset.file_toolset = "hashline"\n${text}` },
    },
    planning: grokAgent("plan", "grep"),
    exploring: grokAgent("explore", "grep"),
    browsing: grokAgent("browser-use", "read_file"),
    orchestrating: grokAgent("grok-build-orchestrator", "spawn_subagent"),
  },
  codex: {
    "with its newest model, which calls tools from scripts": { offers: "view_image", args: ["-m", "gpt-6.3-astra"] },
    "with a model that it doesn't know": {
      offers: "read_mcp_resource",
      args: ["-m", "unknown", "-c", `mcp_servers.demo.command=${JSON.stringify(MCP_SERVER.command)}`],
      instead: { exec: ["exec", "-c", `mcp_servers.demo.args=${JSON.stringify(MCP_SERVER.args)}`] },
    },
    "with its optional tools": {
      offers: "multi_env_copy_file",
      args: [
        ...["-m", "unknown", "-c", 'web_search="live"'],
        ...enabling("multi_agent_v2 agent_message_board artifact config_tools context_management token_budget"),
        ...enabling("current_time_reminder multi_env_copy_file standalone_web_search deferred_executor"),
        ...enabling("request_permissions_tool exec_permission_approvals send_message_to_user_async"),
      ],
    },
  },
  gemini: {
    "with Gemini 3 and its optional tools": {
      offers: "tracker_create_task",
      instead: { "gemini-2.5-flash": ["gemini-3-pro-preview"] },
      files: {
        ".gemini/settings.json": (settings) => ({
          ...settings,
          mcpServers: { demo: MCP_SERVER },
          security: { ...settings.security, toolSandboxing: true },
          experimental: { taskTracker: true, directWebFetch: true },
        }),
      },
    },
    planning: { offers: "exit_plan_mode", instead: { yolo: ["plan"] } },
  },
  copilot: {
    "with a GPT model and a language server": {
      offers: "lsp",
      instead: { scripted: ["gpt-5.4"] },
      args: ["--experimental"],
      env: { COPILOT_PROVIDER_WIRE_API: "responses" },
      files: {
        ".copilot/lsp-config.json": () => ({ lspServers: { a: { command: "cat", fileExtensions: { ".a": "a" } } } }),
      },
    },
  },
  opencode: {
    "with a GPT model and its optional tools": {
      offers: "apply_patch",
      instead: { "scripted/scripted": ["scripted/gpt-5.4"] },
      env: { OPENCODE_EXPERIMENTAL_LSP_TOOL: "1", OPENCODE_ENABLE_EXA: "1", OPENCODE_ENABLE_QUESTION_TOOL: "1" },
      files: {
        ".config/opencode/opencode.json": (settings) => ({
          ...settings,
          mcp: { demo: { type: "local", command: [MCP_SERVER.command, ...MCP_SERVER.args] } },
        }),
      },
    },
  },
  pi: {
    "with all its tools": {
      offers: "find",
      args: ["--tools", "read,bash,powershell,edit,write,grep,find,ls,codemode,tool_search"],
    },
  },
};

/** Sets a user's agent to a mode, and gives the command that starts it so. */
export function startIn(world, agent: string, { args = [], instead = {}, env = {}, files = {} }: Mode) {
  for (const [path, change] of Object.entries(files)) world.inHome(path, change(world.files[path]));
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const own = world.args.flatMap((arg: string) => instead[arg] ?? arg);
  return ["/usr/bin/env", ...variables, `${world.agents}/bin/${agent}`, ...own, ...args];
}
