import type { ConfigRules } from "../config-rules.js";

export const config: ConfigRules = {
  homeFolder: ".claude",
  homeVariable: { name: "CLAUDE_CONFIG_DIR", suffix: "" },
  projectFolder: ".claude",
  projectVariable: "CLAUDE_PROJECT_DIR",
};
