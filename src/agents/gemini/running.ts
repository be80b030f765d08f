import { running as claude, FOLDER_VARIABLES } from "../claude/running.js";
import { LINE_PIECE } from "../line-pieces.js";
import type { RunningRules } from "../running-rules.js";

/** Gemini CLI pastes these into a line already quoted. */
const PASTED = /^\$\{?(?:GEMINI_(?:PROJECT_DIR|CWD|PLANS_DIR|SESSION_ID)|CLAUDE_PROJECT_DIR)\}?$/;

export const running: RunningRules = {
  variables: {
    ...FOLDER_VARIABLES,
    GEMINI_PROJECT_DIR: "project",
    GEMINI_CWD: "cwd",
    GEMINI_SESSION_ID: ({ sessionId }) => sessionId,
    extensionPath: "pluginRoot",
  },
  passedVariables: [/^GEMINI_PLANS_DIR$/],
  steeringVariables: [],
  command: {
    shell: ["bash", "--norc", "-c"],
    requote: (line) => line.replace(LINE_PIECE, (piece) => (PASTED.test(piece) ? `"${piece}"` : piece)),
    quotesVariables: true,
    isPathFromConfig: () => false,
    refusal: () => undefined,
    startsInProject: false,
    inherits: () => true,
  },
  chain: { endsAtDeny: false, passesRewritesOn: true },
  http: claude.http,
  modelMaker: undefined,
  session: { dropsContextOn: ["PreToolUse"], subagents: "unnamed", promptsAfterStop: true },
  testedTools: ["shell", "edit", "read", "mcp"],
};
