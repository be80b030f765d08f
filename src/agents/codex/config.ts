import { valueAt } from "../../system/json.js";
import { config as claude } from "../claude/config.js";
import { type ConfigRules, type HookFiles, namesBetweenBars, USUAL_CONFIG } from "../config-rules.js";

const FILES: HookFiles[] = [
  { path: "hooks.json", kind: "json" },
  { path: "config.toml", kind: "toml" },
];

export const config: ConfigRules = {
  ...USUAL_CONFIG,
  homeFolder: ".codex",
  homeVariable: { name: "CODEX_HOME", suffix: "" },
  projectFolder: ".codex",
  projectVariable: undefined,
  readsInProject: () => true,
  files: { user: FILES, project: FILES, plugin: [] },
  namedFiles: { folder: ".codex", extension: undefined },

  handlerTypes: ["command"],
  timeouts: {
    unit: "seconds",
    usualMs: 600_000,
    byEvent: new Map([
      ["SessionEnd", { ms: 1_000, maxMs: 3_000 }],
      ["Interrupt", { ms: 1_000, maxMs: 3_000 }],
    ]),
  },
  matchers: { trims: false, namesIn: namesBetweenBars, regexFlavor: "rust", moreTools: claude.matchers.moreTools },

  switchKeys: ["features"],
  switchIn(data, { position: { file, event, group, index } }) {
    const feature = valueAt(data, "features", "hooks") ?? valueAt(data, "features", "codex_hooks");
    if (feature === false) return "[features] hooks = false";
    const enabled = valueAt(data, "hooks", "state", `${file}:${event}:${group}:${index}`, "enabled");
    return enabled === false ? "[hooks.state] enabled = false" : undefined;
  },
};
