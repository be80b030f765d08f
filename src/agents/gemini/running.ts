import { running as claude, FOLDER_VARIABLES } from "../claude/running.js";
import { LINE_PIECE, type RunningRules, USUAL_RUNNING } from "../running-rules.js";

/** Gemini CLI pastes these into a line already quoted. */
const PASTED = /^\$\{?(?:GEMINI_(?:PROJECT_DIR|CWD|PLANS_DIR|SESSION_ID)|CLAUDE_PROJECT_DIR)\}?$/;

export const running: RunningRules = {
  ...USUAL_RUNNING,
  variables: {
    ...FOLDER_VARIABLES,
    GEMINI_PROJECT_DIR: "project",
    GEMINI_CWD: "cwd",
    GEMINI_SESSION_ID: ({ sessionId }) => sessionId,
    extensionPath: "pluginRoot",
  },
  passedVariables: [/^GEMINI_PLANS_DIR$/],
  hasStarted: (env) => Boolean(env.GEMINI_CLI),
  command: {
    ...claude.command,
    shell: ["bash", "--norc", "-c"],
    requote: (line) => line.replace(LINE_PIECE, (piece) => (PASTED.test(piece) ? `"${piece}"` : piece)),
    quotesVariables: true,
    inherits: () => true,
  },
  chain: { endsAtDeny: false, passesRewritesOn: true },
  modelMaker: undefined,
  session: { dropsContextOn: ["PreToolUse"], subagents: "unnamed", promptsAfterStop: true },
};
