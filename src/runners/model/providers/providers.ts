import type { Agent } from "../../../event/agent.js";
import type { Environment } from "../../../system/user-folders.js";
import type { ModelReply, ModelRequest } from "../model-function.js";

/** A maker's API, as one environment sets it up. */
export interface Provider {
  /** The maker's own agent. */
  agent: Agent;
  /** Before a model's name, this says that it is this provider's. */
  prefix: string;
  /** The names of its models. */
  names: RegExp;
  keyVariable: string;
  hasKey: boolean;
  /** The user has pointed it at another server. */
  isGateway: boolean;
  modelFor(named: string | undefined): string;
  /** What shows that the model is meant to be asked in a cloud, and not at its maker's. */
  cloudOf?(model: string): string | undefined;
  ask(request: ModelRequest & { model: string }): Promise<ModelReply>;
}

const CLAUDE_ALIASES = new Map([
  ["haiku", "claude-haiku-5-5"],
  ["sonnet", "claude-sonnet-5-6"],
  ["opus", "claude-opus-5-6"],
  ["fable", "claude-fable-5-2"],
]);
/** Claude Code's names for a choice among those. */
const CLAUDE_CHOICES = new Map([
  ["opusplan", "sonnet"],
  ["best", "opus"],
  ["default", "haiku"],
]);
/** The ids of Bedrock, then of Vertex. */
const CLOUD_ID = /^arn:aws|^(?:[\w-]+\.)?anthropic\.|^claude[^@]*@|(?:^|\/)publishers\/anthropic\//i;
const CLOUD_SWITCHES = ["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD"].map(
  (cloud) => `CLAUDE_CODE_USE_${cloud}`,
);

export function providersIn(env: Environment): Provider[] {
  const compatible = (prefix: string, defaultUrl: string, small: string): Omit<Provider, "agent" | "names"> => {
    const apiKey = env[`${prefix}_API_KEY`];
    const baseURL = env[`${prefix}_BASE_URL`];
    return {
      prefix: `${prefix.toLowerCase()}:`,
      keyVariable: `${prefix}_API_KEY`,
      hasKey: Boolean(apiKey),
      isGateway: Boolean(baseURL),
      modelFor: (named) => named ?? small,
      async ask(request) {
        const { askOpenAi } = await import("./openai.js");
        const defaultHeaders = customHeaders(env[`${prefix}_CUSTOM_HEADERS`], process.env.OPENAI_CUSTOM_HEADERS);
        return askOpenAi(request, { apiKey, baseURL: baseURL || defaultUrl, defaultHeaders });
      },
    };
  };
  return [
    anthropic(env),
    { agent: "grok", names: /^grok\b/i, ...compatible("XAI", "https://api.x.ai/v1", "grok-4.20-non-reasoning") },
    {
      agent: "codex",
      names: /^(?:gpt-|o\d+(?:-|$))/i,
      ...compatible("OPENAI", "https://api.openai.com/v1", "gpt-5.4-mini"),
    },
  ];
}

function anthropic(env: Environment): Provider {
  const aliases = [...CLAUDE_ALIASES.keys(), ...CLAUDE_CHOICES.keys()].join("|");
  return {
    agent: "claude",
    prefix: "anthropic:",
    names: new RegExp(`^claude|^(?:${aliases})(?:\\[|$)|${CLOUD_ID.source}`, "i"),
    keyVariable: "ANTHROPIC_API_KEY",
    hasKey: Boolean(env.ANTHROPIC_API_KEY || env.ANTHROPIC_AUTH_TOKEN),
    isGateway: Boolean(env.ANTHROPIC_BASE_URL),
    modelFor(named = "haiku") {
      const word = withoutWindow(named).toLowerCase();
      const alias = CLAUDE_CHOICES.get(word) ?? word;
      const aliased = CLAUDE_ALIASES.get(alias);
      return withoutWindow(aliased ? env[`ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`] || aliased : named);
    },
    cloudOf: (model) =>
      CLOUD_ID.test(model)
        ? "by its name"
        : CLOUD_SWITCHES.find((name) => /^(?:1|true|yes|on)$/i.test(env[name] ?? "")),
    async ask(request) {
      const { askAnthropic } = await import("./anthropic.js");
      return askAnthropic(request, {
        // The SDK refuses to have both.
        ...(env.ANTHROPIC_AUTH_TOKEN ? { authToken: env.ANTHROPIC_AUTH_TOKEN } : { apiKey: env.ANTHROPIC_API_KEY }),
        baseURL: env.ANTHROPIC_BASE_URL || "https://api.anthropic.com",
        defaultHeaders: customHeaders(env.ANTHROPIC_CUSTOM_HEADERS, process.env.ANTHROPIC_CUSTOM_HEADERS),
      });
    },
  };
}

/** `[1m]` asks Claude Code for a larger context window, and is no part of the model's id. */
function withoutWindow(model: string): string {
  return model.replace(/\[\d+[km]\]$/i, "");
}

/** Each is lines of `Name: value`. The SDKs add this process's by themselves, and those may be for another server. */
function customHeaders(callers: string = "", thisProcess: string = ""): Record<string, string | null> {
  const parse = (lines: string): [string, string][] =>
    [...lines.matchAll(/^([^:\n]+):(.*)/gm)].map(([, name = "", value = ""]) => [name.trim(), value.trim()]);
  return Object.fromEntries([...parse(thisProcess).map(([name]) => [name, null]), ...parse(callers)]);
}
