import type { ConfigRules } from "../config-rules.js";

export const config: ConfigRules = {
  homeFolder: ".gemini",
  homeVariable: { name: "GEMINI_CLI_HOME", suffix: ".gemini" },
  projectFolder: ".gemini",
  projectVariable: "GEMINI_PROJECT_DIR",
};
