import { LINE_PIECE, type RunningRules, USUAL_RUNNING } from "../running-rules.js";
import { modelMaker } from "./models.js";

/** Other agents set these too, so that Claude Code's hooks and plugins run under them. */
export const FOLDER_VARIABLES: RunningRules["variables"] = {
  CLAUDE_PROJECT_DIR: "project",
  CLAUDE_PLUGIN_ROOT: "pluginRoot",
  CLAUDE_PLUGIN_DATA: "pluginData",
};

const QUOTED_FOLDER = new RegExp(`^'(\\$\\{(?:${Object.keys(FOLDER_VARIABLES).join("|")})\\})`);

export const running: RunningRules = {
  ...USUAL_RUNNING,
  variables: { ...FOLDER_VARIABLES, CLAUDECODE: () => "1", CLAUDE_CODE_SESSION_ID: ({ sessionId }) => sessionId },
  passedVariables: [/^CLAUDE_(CODE_\w+|PLUGIN_OPTION_\w+|EFFORT|CONFIG_DIR)$/],
  steeringVariables: ["CLAUDE_ENV_FILE"],
  // An editor's own terminal may have CLAUDECODE too.
  hasStarted: (env, hasTerminal) => Boolean(env.CLAUDE_CODE_CHILD_SESSION || (env.CLAUDECODE && !hasTerminal)),
  command: {
    shell: ["/bin/sh", "-c"],
    requote,
    quotesVariables: false,
    isPathFromConfig: () => false,
    refusal: () => undefined,
    startsInProject: false,
    inherits: (variable) => !variable.startsWith("OTEL_"),
  },
  modelMaker,
  // So it marks a run with -p.
  session: { ...USUAL_RUNNING.session, printsOnlyAtEnd: (env) => env.CLAUDE_CODE_ENTRYPOINT === "sdk-cli" },
};

/** Claude Code fills in its folders even between single quotes, where a review sees no script. */
function requote(line: string, isReviewed: boolean): string {
  if (isReviewed || !line.includes("'${CLAUDE_")) return line;
  return line.replace(LINE_PIECE, (piece, at: number) =>
    // After -c, it is for the inner shell to expand.
    /\s-\w*c\s+$/.test(line.slice(0, at)) ? piece : piece.replace(QUOTED_FOLDER, `"$1"'`),
  );
}
