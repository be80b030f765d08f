import { existsSync } from "node:fs";
import { hookEntries } from "../setup/hook-entries.js";
import type { SetupRules } from "../setup-rules.js";
import { launch } from "./launch.js";

export const setup: SetupRules = {
  installation: hookEntries({
    file: "hooks.json",
    isFlat: true,
    blank: '{\n  "version": 1\n}\n',
    fields: (timeout) => ({ timeout }),
    notice: (user_message) => ({ user_message }),
    isLeftover: (text) => text.replace(/\s/g, "") === '{"version":1}',
    obstacleIn: () => undefined,
  }),
  onDemandEvents: [],
  advice: [
    "Cursor's support follows its documentation, and is untested. Check that a guard of yours blocks a command.",
    "The launcher covers the commands `cursor` and `cursor-agent`, but not `agent`, nor a folder that you open from the editor.",
  ],
  switchesOff: () => [],

  // Someone who doesn't have Cursor needs no warning that it would run Claude Code's hooks.
  nativeHooks: ({ folder, env }) => ({
    sources: env.CURSOR_PROJECT_DIR || existsSync(folder) ? ["cursor", "claude"] : ["cursor"],
    includesProject: true,
  }),
  isCallingThrough: (entry, env, payload) =>
    entry === "claude" && !!env.CURSOR_PROJECT_DIR && "cursor_version" in payload(),
  waitsForTrust: true,
  trustFile: null,

  launch,
};
