import type { ModelMaker } from "../running-rules.js";
import { isOn } from "../values.js";

const ALIASES = new Map([
  ["haiku", "claude-haiku-5-5"],
  ["sonnet", "claude-sonnet-5-6"],
  ["opus", "claude-opus-5-6"],
  ["fable", "claude-fable-5-2"],
]);
/** Claude Code's names for a choice among those. */
const CHOICES = new Map([
  ["opusplan", "sonnet"],
  ["best", "opus"],
  ["default", "haiku"],
]);
/** The ids of Bedrock, then of Vertex. */
const CLOUD_ID = /^arn:aws|^(?:[\w-]+\.)?anthropic\.|^claude[^@]*@|(?:^|\/)publishers\/anthropic\//i;
const CLOUD_SWITCHES = ["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD"].map(
  (cloud) => `CLAUDE_CODE_USE_${cloud}`,
);

export const modelMaker: ModelMaker = {
  name: "anthropic",
  api: "anthropic",
  url: "https://api.anthropic.com",
  models: new RegExp(
    `^claude|^(?:${[...ALIASES.keys(), ...CHOICES.keys()].join("|")})(?:\\[|$)|${CLOUD_ID.source}`,
    "i",
  ),
  modelFor(named = "haiku", env) {
    const word = withoutWindow(named).toLowerCase();
    const alias = CHOICES.get(word) ?? word;
    const aliased = ALIASES.get(alias);
    return withoutWindow(aliased ? env[`ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`] || aliased : named);
  },
  cloudOf: (model, env) => (CLOUD_ID.test(model) ? "by its name" : CLOUD_SWITCHES.find((name) => isOn(env[name]))),
};

/** `[1m]` asks Claude Code for a larger context window, and is no part of the model's id. */
function withoutWindow(model: string): string {
  return model.replace(/\[\d+[km]\]$/i, "");
}
