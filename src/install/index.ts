export { agentRunsProjectHooks, unsandboxedWarnings } from "./native-hooks.js";
