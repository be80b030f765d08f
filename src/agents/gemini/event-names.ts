import { reversed } from "../values.js";

export const COMMON_NAMES: ReadonlyMap<string, string> = new Map([
  ["BeforeTool", "PreToolUse"],
  ["AfterTool", "PostToolUse"],
  ["BeforeAgent", "UserPromptSubmit"],
  ["AfterAgent", "Stop"],
  ["PreCompress", "PreCompact"],
]);
const OWN_NAMES = reversed(COMMON_NAMES);

export function ownEventName(name: string): string {
  return OWN_NAMES.get(name) ?? name;
}
