import { isAbsolute } from "node:path";
import { InputError } from "../../system/errors.js";
import { asObject, isObject } from "../../system/json.js";
import { realPath } from "../../system/project.js";
import { hookEntries } from "../setup/hook-entries.js";
import { commentsIn, faultyHandlerIn } from "../setup/ignored-settings.js";
import { settingAt } from "../setup/settings-text.js";
import type { SetupRules } from "../setup-rules.js";
import { stateFile } from "./kept-settings.js";
import { entryFields, launch } from "./launch.js";
import { switchesOff } from "./switches.js";

const HANDLERS = { otherTypes: ["http", "prompt", "agent", "mcp_tool"], isTimeout: Number.isFinite };

const installation = hookEntries({
  file: "settings.json",
  fields: entryFields,
  obstacleIn: (text) => commentsIn(text) ?? faultyHandlerIn(text, ["PreToolUse"], HANDLERS),
  turnsHooksOff: (text) => settingAt(text, "disableAllHooks") === true,
});

export const setup: SetupRules = {
  installation,
  onDemandEvents: ["MessageDisplay", "WorktreeCreate", "WorktreeRemove"],
  advice: [],
  switchesOff,

  nativeHooks: ({ isLaunched }) => ({ sources: ["claude"], includesProject: !isLaunched }),
  isCallingThrough: () => false,
  waitsForTrust: false,
  trustFile: {
    path: stateFile,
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

  launch,
};
