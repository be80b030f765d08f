import { hooksOn, makeWorld, shellEvent } from "../../support/world.js";

export const printing = (output: object) => `echo '${JSON.stringify(output)}'`;
export const deciding = (permissionDecision: string, more = {}) =>
  printing({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason: "No.", ...more },
  });
export const DENY = deciding("deny");

/** A string is a command line. Timeouts are long, for a busy machine. */
export const handlers = (...given) =>
  given.map((each) => ({ type: "command", timeout: 100, ...(typeof each === "string" ? { command: each } : each) }));

export const FILES = {
  claude: ".claude/settings.json",
  grok: ".grok/hooks/hooks.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  copilot: ".copilot/hooks/hooks.json",
  cursor: ".cursor/hooks.json",
};

/** Judges a shell call with these hooks in the user's own config of `dialect`. */
export async function judge(
  given,
  { dialect = "claude", world = makeWorld(), event = shellEvent("ls"), ...options } = {},
) {
  const isGemini = dialect === "gemini";
  const list = handlers(...[given].flat()).map((each) => (isGemini ? { ...each, timeout: each.timeout * 1000 } : each));
  world.inHome(FILES[dialect], hooksOn(isGemini ? "BeforeTool" : "PreToolUse", list));
  return (await world.engine()).dispatch(event, options);
}

/** What a command printed, taken from the reason of a deny. */
export async function outputOf(handler, options = {}) {
  const wrapped = typeof handler === "string" ? `{ ${handler}; } >&2; exit 2` : handler;
  const { reason, messages } = await judge(wrapped, options);
  return reason ?? messages.join("\n");
}
