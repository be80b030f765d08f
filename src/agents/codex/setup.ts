import { hookEntries } from "../setup/hook-entries.js";
import { byteOrderMarkIn, commentsIn, faultyHandlerIn } from "../setup/ignored-settings.js";
import type { SetupRules } from "../setup-rules.js";
import { launch } from "./launch.js";
import { protocol } from "./protocol.js";
import { switchesOff } from "./switches.js";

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
  switchesOff,

  nativeHooks: ({ isLaunched }) => ({ sources: ["codex"], includesProject: !isLaunched }),
  isCallingThrough: () => false,
  knowsHooksByPlace: true,
  waitsForTrust: true,
  trustFile: null,

  launch,
};

function otherKeyIn(text: string): string | undefined {
  const key = Object.keys(JSON.parse(text)).find((each) => each !== "hooks" && each !== "description");
  return key === undefined ? undefined : `the key ${JSON.stringify(key)}`;
}
