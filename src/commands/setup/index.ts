export { agentRunsProjectHooks, unsandboxedWarnings } from "../../config/native-hooks.js";
