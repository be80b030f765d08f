import type { Environment } from "../../system/user-folders.js";
import { FOLDER_VARIABLES } from "../claude/running.js";
import { LINE_PIECE, type RunningRules, USUAL_RUNNING } from "../running-rules.js";
import { snakeCase } from "./events.js";

export const running: RunningRules = {
  ...USUAL_RUNNING,
  variables: {
    ...FOLDER_VARIABLES,
    GROK_WORKSPACE_ROOT: "project",
    GROK_PLUGIN_ROOT: "pluginRoot",
    GROK_PLUGIN_DATA: "pluginData",
    GROK_HOOK_EVENT: ({ eventName }) => snakeCase(eventName),
    GROK_HOOK_NAME: ({ hookName }) => hookName,
    GROK_SESSION_ID: ({ sessionId }) => sessionId,
  },
  hasStarted: (env) => env.GROK_AGENT === "1" || Boolean(env.GROK_SESSION_ID),
  command: {
    shell: ["/bin/sh", "-c"],
    requote: (line) => line,
    quotesVariables: false,
    isPathFromConfig: (command, hasArgs) => (hasArgs ? command.includes("/") : !/[ |&;><$]|^~/.test(command)),
    refusal,
    startsInProject: true,
    inherits: () => true,
  },
  chain: { endsAtDeny: true, passesRewritesOn: false },
  http: { expandsUrl: true, needsHttps: true, ignoresPlainText: true, objectsOnAnyStatus: true },
  modelMaker: {
    name: "xai",
    api: "openai",
    url: "https://api.x.ai/v1",
    models: /^grok\b/i,
    modelFor: (named = "grok-4.20-non-reasoning") => named,
    cloudOf: () => undefined,
  },
  session: {
    dropsContextOn: ["SessionStart", "UserPromptSubmit"],
    subagents: "ownSession",
    promptsAfterStop: false,
    cutsReasons: true,
  },
};

const SET_BY_SHELL = new Set(["PWD", "OLDPWD", "PPID", "IFS", "OPTARG", "OPTIND", "LINENO", "RANDOM", "REPLY", "UID"]);

/** Grok runs no line that uses an unset variable without a default. One that the line sets itself is fine. */
function refusal(line: string, env: Environment): string | undefined {
  const expanded = line.replace(LINE_PIECE, (piece) => (piece.startsWith("'") ? "" : piece)).replace(/\\./gs, "");
  const words = new Set(expanded.match(/(?<![\w$]|\$\{)[A-Za-z_]\w*/g));
  const unset = [...expanded.matchAll(/\$\{([A-Za-z_]\w*)\}|\$([A-Za-z_]\w*)/g)]
    .map(([, braced, bare]) => (braced ?? bare) as string)
    .find((name) => env[name] === undefined && !words.has(name) && !SET_BY_SHELL.has(name));
  return (
    unset &&
    `Its command uses $${unset}, which is not set, so it was not run. Set the variable, or write \${${unset}:-}.`
  );
}
