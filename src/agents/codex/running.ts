import { running as claude, FOLDER_VARIABLES } from "../claude/running.js";
import type { RunningRules } from "../running-rules.js";

export const running: RunningRules = {
  variables: { ...FOLDER_VARIABLES, PLUGIN_ROOT: "pluginRoot", PLUGIN_DATA: "pluginData" },
  passedVariables: [],
  steeringVariables: [],
  command: { ...claude.command, shell: ["bash", "--norc", "-c"], inherits: () => true },
  chain: claude.chain,
  http: claude.http,
  modelMaker: {
    name: "openai",
    api: "openai",
    url: "https://api.openai.com/v1",
    models: /^(?:gpt-|o\d+(?:-|$))/i,
    modelFor: (named = "gpt-5.4-mini") => named,
    cloudOf: () => undefined,
  },
  session: { dropsContextOn: [], subagents: "named", promptsAfterStop: false },
  testedTools: ["shell", "edit", "mcp"],
};
