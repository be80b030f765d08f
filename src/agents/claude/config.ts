import { type ConfigRules, disableAllHooks, type HookFiles, namesBetweenBars, USUAL_CONFIG } from "../config-rules.js";

const SETTINGS: HookFiles = { path: "settings.json", kind: "json" };
const SUBAGENTS: HookFiles = { path: "agents", kind: "subagents" };
const SKILLS: HookFiles[] = [
  { path: "skills", kind: "skills" },
  { path: "commands", kind: "commands" },
];

export const config: ConfigRules = {
  ...USUAL_CONFIG,
  homeFolder: ".claude",
  homeVariable: { name: "CLAUDE_CONFIG_DIR", suffix: "" },
  projectFolder: ".claude",
  projectVariable: "CLAUDE_PROJECT_DIR",
  readsInProject: ({ name, atRoot, atStart, isScoped }) =>
    atStart || isScoped || (atRoot && name === "settings.local.json"),
  files: {
    user: [SETTINGS, SUBAGENTS, ...SKILLS],
    project: [SETTINGS, { path: "settings.local.json", kind: "json" }, SUBAGENTS, ...SKILLS],
    plugin: [{ path: "hooks/hooks.json", kind: "json" }, ...SKILLS],
  },
  // Barbless's own rules take in all of these, so a file that the user names needs no others.
  namedFiles: { folder: undefined, extension: undefined },

  handlerTypes: ["command", "http", "prompt", "agent"],
  timeouts: {
    unit: "seconds",
    usualMs: 600_000,
    byEvent: new Map([
      ["UserPromptSubmit", { ms: 30_000 }],
      ["PreModelSwitch", { ms: 30_000 }],
      ["PostModelSwitch", { ms: 30_000 }],
      ["MessageDisplay", { ms: 10_000 }],
      ["SessionEnd", { ms: 1_500, maxMs: 60_000, variable: "CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS" }],
    ]),
  },
  matchers: {
    trims: false,
    namesIn(matcher, event) {
      if (event === "FileChanged" || event === "StopFailure") return namesBetweenBars(matcher);
      return /^[\w|, -]+$/.test(matcher) ? matcher.split(/[|,]/).map((name) => name.trim()) : undefined;
    },
    regexFlavor: "javascript",
    moreTools: [
      ...["Bash", "PowerShell", "Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "Glob", "Grep"],
      ...["WebFetch", "WebSearch", "Agent", "Task", "Skill", "TodoWrite"],
    ],
  },

  // A project's local settings outrank its shared ones.
  switchIn: (data, _hook, later) => (later?.disableAllHooks === false ? undefined : disableAllHooks(data)),
  switchKeys: ["disableAllHooks"],
  httpPolicy: { urls: "allowedHttpHookUrls", variables: "httpHookAllowedEnvVars" },
};
