export { type BuiltHook, buildHook } from "./build-hook.js";
export type { SourceOptions } from "./read-source.js";
export { type ScriptSurvey, surveyScript } from "./survey-script.js";
