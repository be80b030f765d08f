import { running as claude, FOLDER_VARIABLES } from "../claude/running.js";
import { type RunningRules, USUAL_RUNNING } from "../running-rules.js";

export const running: RunningRules = {
  ...USUAL_RUNNING,
  variables: { ...FOLDER_VARIABLES, CURSOR_PROJECT_DIR: "project" },
  passedVariables: [/^CURSOR_(VERSION|TRANSCRIPT_PATH|CODE_REMOTE)$/],
  hasStarted: (env) => Boolean(env.CURSOR_AGENT),
  command: { ...claude.command, requote: (line) => line, startsInProject: true, inherits: () => true },
  modelMaker: undefined,
  session: { dropsContextOn: ["PreToolUse", "UserPromptSubmit"], subagents: "unnamed", promptsAfterStop: true },
};
