import { running as claude, FOLDER_VARIABLES } from "../claude/running.js";
import { type RunningRules, USUAL_RUNNING } from "../running-rules.js";

export const running: RunningRules = {
  ...USUAL_RUNNING,
  variables: { ...FOLDER_VARIABLES, PLUGIN_ROOT: "pluginRoot", PLUGIN_DATA: "pluginData" },
  hasStarted: (env) => Boolean(env.CODEX_THREAD_ID || env.CODEX_SANDBOX),
  command: { ...claude.command, shell: ["bash", "--norc", "-c"], inherits: () => true },
  modelMaker: {
    name: "openai",
    api: "openai",
    url: "https://api.openai.com/v1",
    models: /^(?:gpt-|o\d+(?:-|$))/i,
    modelFor: (named = "gpt-5.4-mini") => named,
    cloudOf: () => undefined,
  },
  testedTools: ["shell", "edit", "mcp"],
};
