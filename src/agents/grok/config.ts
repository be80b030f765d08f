import { basename, extname } from "node:path";
import { config as claude } from "../claude/config.js";
import { type ConfigRules, disableAllHooks, type HookFiles, namesBetweenBars, USUAL_CONFIG } from "../config-rules.js";

const HOOKS: HookFiles = { path: "hooks", kind: "json-folder" };
const SUBAGENTS: HookFiles = { path: "agents", kind: "subagents" };

export const config: ConfigRules = {
  ...USUAL_CONFIG,
  homeFolder: ".grok",
  homeVariable: { name: "GROK_HOME", suffix: "" },
  projectFolder: ".grok",
  projectVariable: "GROK_WORKSPACE_ROOT",
  namesRoot: true,
  readsInProject: ({ atRoot, isScoped }) => atRoot || isScoped,
  files: {
    user: [{ path: "config.toml", kind: "toml" }, HOOKS, { path: "hooks-paths", kind: "path-list" }, SUBAGENTS],
    project: [HOOKS, SUBAGENTS],
    plugin: [],
  },
  namedFiles: { folder: ".grok/hooks", extension: ".toml" },

  handlerTypes: ["command", "http"],
  ignoredFields: ["args", "if", "async", "headers", "onFailure", "once"],
  timeouts: {
    unit: "seconds",
    usualMs: 5_000,
    byEvent: new Map([
      ["UserPromptSubmit", { ms: 30_000 }],
      ["Stop", { ms: 600_000 }],
      ["SubagentStop", { ms: 600_000 }],
      ["PostToolUse", { ms: 600_000 }],
      ["SessionEnd", { ms: 1_500, maxMs: 60_000, variable: "GROK_SESSION_END_HOOKS_TIMEOUT_MS" }],
    ]),
  },
  matchers: {
    trims: false,
    namesIn: namesBetweenBars,
    regexFlavor: "rust",
    moreTools: [...claude.matchers.moreTools, "task"],
  },
  runsInOrder: () => true,

  nativeName: ({ file = "", event, group, index }, inProject) =>
    `${inProject ? "project" : "global"}/${basename(file, extname(file))}:${event}[${group}].hooks[${index}]`,
  disabledList: "disabled-hooks",
  switchIn: disableAllHooks,
  switchKeys: ["disableAllHooks"],
};
