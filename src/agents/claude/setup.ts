import { isAbsolute, join } from "node:path";
import { InputError } from "../../system/errors.js";
import { asObject, isObject } from "../../system/json.js";
import { realPath } from "../../system/project.js";
import { hookEntries } from "../setup/hook-entries.js";
import { commentsIn, faultyHandlerIn } from "../setup/ignored-settings.js";
import { entriesIn, settingAt, withEntries } from "../setup/settings-text.js";
import type { SetupRules } from "../setup-rules.js";

const HANDLERS = { otherTypes: ["http", "prompt", "agent", "mcp_tool"], isTimeout: Number.isFinite };

const installation = hookEntries({
  file: "settings.json",
  // It accepts no more while it shuts down.
  fields: (seconds, event) => ({ timeout: event === "SessionEnd" ? 60 : seconds }),
  obstacleIn: (text) => commentsIn(text) ?? faultyHandlerIn(text, ["PreToolUse"], HANDLERS),
  turnsHooksOff: (text) => settingAt(text, "disableAllHooks") === true,
});

/** It takes only the last --settings. */
function hasOwnSettings(args: readonly string[]): boolean {
  return args.some((arg) => /^--settings(=|$)/.test(arg));
}

export const setup: SetupRules = {
  installation,
  onDemandEvents: ["MessageDisplay", "WorktreeCreate", "WorktreeRemove"],
  advice: [],

  nativeHooks: ({ isLaunched }) => ({ sources: ["claude"], includesProject: !isLaunched }),
  isCallingThrough: () => false,
  waitsForTrust: false,
  trustFile: {
    path: ({ env: { CLAUDE_CONFIG_DIR: named = "" }, home }) => join(isAbsolute(named) ? named : home, ".claude.json"),
    parse(text) {
      const { projects = {} } = JSON.parse(text);
      if (!isObject(projects)) throw new InputError('Its "projects" must be an object.');
      const folders = Object.entries(projects).flatMap(([folder, project]) =>
        isAbsolute(folder) && asObject(project).hasTrustDialogAccepted === true ? [folder] : [],
      );
      const trusted = new Set(folders.map(realPath));
      return { folders, decisionOn: (project) => trusted.has(project) || undefined };
    },
  },

  launch: {
    undoingFlags: /^--setting-sources(=|$)/,
    variables: {},
    needsInstall: hasOwnSettings,
    flags({ args, client, installed }) {
      // One invalid setting makes it drop the user's file, so the entries are given again. It runs equal ones once.
      const entries = new Map([...entriesIn(installation.add("", client)), ...entriesIn(installed)]);
      return ["--setting-sources=user", ...(hasOwnSettings(args) ? [] : ["--settings", withEntries("", entries)])];
    },
  },
  safeWay: "In a repository that you don't trust, start it with: barbless exec -- claude",
};
