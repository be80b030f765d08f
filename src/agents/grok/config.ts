import type { ConfigRules } from "../config-rules.js";

export const config: ConfigRules = {
  homeFolder: ".grok",
  homeVariable: { name: "GROK_HOME", suffix: "" },
  projectFolder: ".grok",
  projectVariable: "GROK_WORKSPACE_ROOT",
};
