import { dirname } from "node:path";
import { hookEntries } from "../setup/hook-entries.js";
import { byteOrderMarkIn, commentsIn, faultyHandlerIn } from "../setup/ignored-settings.js";
import type { SetupRules } from "../setup-rules.js";
import { protocol } from "./protocol.js";

const HANDLERS = { otherTypes: ["prompt", "agent", "mcp_tool"], isTimeout: Number.isSafeInteger };

export const setup: SetupRules = {
  installation: hookEntries({
    file: "hooks.json",
    // It accepts no more while it shuts down.
    fields: (seconds, event) => ({ timeout: event === "SessionEnd" || event === "Interrupt" ? 3 : seconds }),
    obstacleIn: (text) =>
      byteOrderMarkIn(text) ?? commentsIn(text) ?? faultyHandlerIn(text, protocol.events, HANDLERS) ?? otherKeyIn(text),
  }),
  onDemandEvents: [],
  advice: ["Codex runs no hook until you approve it: start codex, and do so in /hooks."],

  nativeHooks: ({ isLaunched }) => ({ sources: ["codex"], includesProject: !isLaunched }),
  isCallingThrough: () => false,
  waitsForTrust: true,
  trustFile: null,

  launch: {
    undoingFlags: /^(--(trust|cd|worktree)(=|$)|-C|(-c=?|--config=)?\s*projects\s*[.=])/,
    variables: {},
    needsInstall: () => true,
    flags: ({ cwd }) => ["-c", distrustUpFrom(cwd)],
  },
  safeWay: "In a repository that you don't trust, start it with: barbless exec -- codex",
};

function otherKeyIn(text: string): string | undefined {
  const key = Object.keys(JSON.parse(text)).find((each) => each !== "hooks" && each !== "description");
  return key === undefined ? undefined : `the key ${JSON.stringify(key)}`;
}

/** It reads a `.codex` folder at each level from the project's root down, and asks about the trust of each. */
function distrustUpFrom(cwd: string): string {
  const folders: string[] = [];
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) folders.push(folder);
  return `projects={${folders.map((folder) => `${JSON.stringify(folder)}={trust_level="untrusted"}`).join(",")}}`;
}
