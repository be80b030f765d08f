// How to run each real agent headless, with no login, against the scripted model.

/** Each session has a network of its own, so the port is always free. */
export const MODEL_PORT = 8421;
const MODEL = `http://127.0.0.1:${MODEL_PORT}`;
const KEY = "not-a-key";
const PROMPT = "Do the task.";

export const RECIPES = {
  claude: {
    files: {},
    env: {
      ANTHROPIC_BASE_URL: MODEL,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_MAX_RETRIES: "0",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    },
    args: [
      ...["-p", PROMPT, "--model", "claude-sonnet-4-5", "--permission-mode", "default"],
      ...["--output-format", "stream-json", "--verbose", "--include-hook-events"],
      ...["--allowedTools", "Bash,Write,Skill,Agent"],
    ],
    shell: (command: string) => ({ name: "Bash", input: { command } }),
    write: (path: string, content: string) => ({ name: "Write", input: { file_path: path, content } }),
  },
  grok: {
    files: {
      ".grok/config.toml": `
        cli.auto_update = false
        features = { telemetry = false, remote_fetch = false, title_refresh = false, turn_summary = false }
        telemetry.trace_upload = false
        models.default = "scripted"
        [model.scripted]
        model = "scripted"
        base_url = "${MODEL}/v1"
        env_key = "XAI_API_KEY"
        api_backend = "chat_completions"
        context_window = 200000
      `,
    },
    env: { XAI_API_KEY: KEY, GROK_XAI_API_BASE_URL: `${MODEL}/v1`, GROK_CLI_CHAT_PROXY_BASE_URL: `${MODEL}/v1` },
    args: [
      "-p",
      PROMPT,
      "-m",
      "scripted",
      "--disable-web-search",
      "--allow",
      "Bash",
      "--allow",
      "Edit",
      "--allow",
      "Write",
    ],
    shell: (command: string) => ({ name: "run_terminal_command", input: { command, description: "Run it" } }),
    write: (path: string, content: string) => ({ name: "write", input: { file_path: path, content } }),
  },
  codex: {
    files: {
      ".codex/config.toml": `
        model = "gpt-5.5"
        model_provider = "scripted"
        check_for_update_on_startup = false
        web_search = "disabled"
        analytics.enabled = false
        features = { plugins = false, apps = false }
        # Its sandbox makes a .git in each writable folder, and one in /tmp would be every other test's project.
        sandbox_workspace_write = { exclude_slash_tmp = true, exclude_tmpdir_env_var = true }
        [model_providers.scripted]
        name = "scripted"
        base_url = "${MODEL}/v1"
        env_key = "SCRIPTED_API_KEY"
        wire_api = "responses"
        request_max_retries = 0
        stream_max_retries = 0
      `,
    },
    env: { SCRIPTED_API_KEY: KEY },
    // The last flag is Codex's provision for automation, in place of the approval that a user gives in /hooks.
    args: ["exec", PROMPT, "--skip-git-repo-check", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"],
    shell: (cmd: string) => ({ name: "exec_command", input: { cmd, login: false } }),
    write: (path: string, content: string) => ({
      name: "apply_patch",
      input: `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\n`,
    }),
  },
  gemini: {
    files: {
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        tools: { useRipgrep: false },
      },
    },
    env: {
      GEMINI_API_KEY: KEY,
      GOOGLE_GEMINI_BASE_URL: MODEL,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
    args: ["-p", PROMPT, "-m", "gemini-2.5-flash", "--approval-mode", "yolo"],
    shell: (command: string) => ({ name: "run_shell_command", input: { command } }),
    write: (path: string, content: string) => ({ name: "write_file", input: { file_path: path, content } }),
  },
  copilot: {
    files: {},
    env: { COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: `${MODEL}/v1` },
    args: ["-p", PROMPT, "--model", "scripted", "--allow-all-tools"],
    shell: (command: string) => ({ name: "bash", input: { command, description: "Run it" } }),
    write: (path: string, file_text: string) => ({ name: "create", input: { path, file_text } }),
  },
  opencode: {
    files: {
      ".config/opencode/opencode.json": {
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${MODEL}/v1` },
            models: { scripted: {}, "gpt-5.4": {} },
          },
        },
      },
      // With these it takes its own package for installed, and doesn't wait for a registry.
      ".config/opencode/node_modules/.keep": "",
      ".config/opencode/package-lock.json": { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } },
    },
    env: { OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" },
    args: ["run", "-m", "scripted/scripted", PROMPT],
    shell: (command: string) => ({ name: "bash", input: { command } }),
    write: (filePath: string, content: string) => ({ name: "write", input: { filePath, content } }),
  },
  pi: {
    files: {
      ".pi/agent/models.json": {
        providers: {
          scripted: { baseUrl: `${MODEL}/v1`, api: "openai-completions", apiKey: KEY, models: [{ id: "scripted" }] },
        },
      },
    },
    env: { PI_OFFLINE: "1" },
    args: ["--model", "scripted/scripted", "-p", PROMPT],
    shell: (command: string) => ({ name: "bash", input: { command } }),
    write: (path: string, content: string) => ({ name: "write", input: { path, content } }),
  },
};
