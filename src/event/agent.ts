/** An agent whose hook protocol Barbless speaks. */
export type Agent = "claude" | "grok" | "codex" | "gemini";

export const AGENTS: readonly Agent[] = ["claude", "grok", "codex", "gemini"];
