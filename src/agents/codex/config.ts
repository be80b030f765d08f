import type { ConfigRules } from "../config-rules.js";

export const config: ConfigRules = {
  homeFolder: ".codex",
  homeVariable: { name: "CODEX_HOME", suffix: "" },
  projectFolder: ".codex",
  projectVariable: undefined,
};
