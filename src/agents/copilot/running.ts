import { running as claude, FOLDER_VARIABLES } from "../claude/running.js";
import { type RunningRules, USUAL_RUNNING } from "../running-rules.js";

export const running: RunningRules = {
  ...USUAL_RUNNING,
  variables: { ...FOLDER_VARIABLES, COPILOT_PROJECT_DIR: "project", COPILOT_CLI: () => "1" },
  passedVariables: [/^COPILOT_CLI_BINARY_VERSION$/],
  hasStarted: (env) => Boolean(env.COPILOT_CLI),
  command: {
    ...claude.command,
    shell: ["bash", "--norc", "-c"],
    requote: (line) => line,
    startsInProject: true,
    inherits: () => true,
  },
  http: { ...USUAL_RUNNING.http, needsHttps: true },
  modelMaker: undefined,
  session: { dropsContextOn: [], subagents: "named", promptsAfterStop: true },
};
