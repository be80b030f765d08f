/** The agents whose hook protocols Barbless speaks, in the order in which their configs are read. */
export const AGENTS = ["claude", "grok", "codex", "gemini", "copilot", "opencode", "pi", "cursor"] as const;

export type Agent = (typeof AGENTS)[number];
