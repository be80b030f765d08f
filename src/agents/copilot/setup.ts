import { join } from "node:path";
import { findProject } from "../../system/project.js";
import { hookEntries } from "../setup/hook-entries.js";
import { lastIfOff, layersOf, turnedOffBy } from "../setup/layers.js";
import { settingAt } from "../setup/settings-text.js";
import type { HooksOff, SetupRules, Situation } from "../setup-rules.js";
import { notice } from "./answer.js";
import { launch } from "./launch.js";
import { protocol } from "./protocol.js";
import { mayTrust, trustFile } from "./trust.js";

export const setup: SetupRules = {
  installation: hookEntries({
    file: "hooks/barbless.json",
    fields: (timeout) => ({ timeout }),
    notice,
    deniesOnFailure: true,
    isLeftover: (text) => text.trim() === "{}",
    obstacleIn: () => undefined,
    turnsHooksOff: (text) => settingAt(text, "disableAllHooks") === true,
  }),
  onDemandEvents: ["UserPromptTransformed", "ErrorOccurred"],
  advice: [],
  switchesOff,

  nativeHooks: ({ isLaunched }) => ({ sources: ["copilot"], alsoInProject: ["claude"], includesProject: !isLaunched }),
  isCallingThrough: (entry, env, payload) =>
    entry === "claude" && !!env.COPILOT_CLI && protocol.recognize(payload(), env) === "sure",
  waitsForTrust: true,
  trustFile,

  launch,
};

function switchesOff({ user, cwd, file, isHeld }: Situation): HooksOff[] {
  const project = !isHeld && mayTrust(user, cwd) ? findProject(cwd, user.home) : undefined;
  const ofProject = [".claude", ".github/copilot"].flatMap((folder) =>
    project === undefined ? [] : ["settings.json", "settings.local.json"].map((name) => join(project, folder, name)),
  );
  const settings = layersOf(join(user.folder, "settings.json"), ...ofProject);
  return [
    ...lastIfOff(settings, true, "disableAllHooks").map((setting) => turnedOffBy(setting)),
    ...lastIfOff(layersOf(file), true, "disableAllHooks").map((each) => ({ ...turnedOffBy(each), stopsAll: false })),
  ];
}
