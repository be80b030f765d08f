import { valueAt } from "../../system/json.js";
import { type ConfigRules, type HookFiles, USUAL_CONFIG } from "../config-rules.js";

const FILES: HookFiles[] = [{ path: "settings.json", kind: "json" }];

export const config: ConfigRules = {
  ...USUAL_CONFIG,
  homeFolder: ".gemini",
  homeVariable: { name: "GEMINI_CLI_HOME", suffix: ".gemini" },
  projectFolder: ".gemini",
  projectVariable: "GEMINI_PROJECT_DIR",
  readsInProject: ({ atStart }) => atStart,
  files: { user: FILES, project: FILES, plugin: [] },
  namedFiles: { folder: ".gemini", extension: undefined },
  takesComments: true,
  takesCommonEventNames: false,

  handlerTypes: ["command"],
  timeouts: { unit: "milliseconds", usualMs: 60_000, byEvent: new Map() },
  matchers: {
    trims: true,
    namesIn: (matcher, event) => (event === "PreToolUse" || event === "PostToolUse" ? undefined : [matcher]),
    regexFlavor: "javascript",
    moreTools: [],
  },
  runsInOrder: (group) => group.sequential === true,

  switchKeys: ["hooksConfig"],
  switchIn(data, { name, command = name }) {
    if (valueAt(data, "hooksConfig", "enabled") === false) return '"hooksConfig.enabled"';
    const disabled = valueAt(data, "hooksConfig", "disabled");
    const isNamed = Array.isArray(disabled) && (disabled.includes(name) || disabled.includes(command));
    return isNamed ? '"hooksConfig.disabled"' : undefined;
  },
};
